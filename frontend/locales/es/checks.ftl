## Las comprobaciones de una regla

checks-title = Comprobaciones
checks-none = No tiene comprobaciones. Con una, Hangar se da cuenta si los archivos del proyecto dejan de corresponderse con el texto.
checks-awaited = La nota menciona { $paths }. Cada ruta que exista en el proyecto tendrá una comprobación en cuanto su equipo la mire.
checks-passing = Sus comprobaciones se cumplen
checks-failing = Falla una de sus comprobaciones
checks-unsettled = Una comprobación no tiene un resultado reciente
check-number = Comprobación { $number }
check-automatic = Añadida por Hangar
check-muted = Fallaba cuando volviste a aprobar la nota, así que solo contará después de cumplirse.
check-add = Añadir una comprobación
check-edit = Editar la comprobación
check-edit-label = Editar la comprobación { $number }
check-remove = Quitar
check-remove-label = Quitar la comprobación { $number }
check-remove-question = ¿Quitar esta comprobación?
check-passes = Se cumple
check-fails = Falla
check-cannot-tell = No se sabe
check-unseen = Aún no se ha mirado. Lo hará un equipo que tenga el proyecto mientras esté conectado.
check-stale = Anticuado: no cuenta hasta que el equipo vuelva a mirar.
check-not-decisive = Visto en { $folder }. Solo la copia principal, en su rama predeterminada, aparta una nota o cumple un compromiso.

## Para qué sirve una comprobación

check-purpose = Qué le indica a Hangar
purpose-grounds = En qué se apoya
purpose-grounds-of-note = Si falla, los agentes dejan de recibir la nota hasta que decidas en la Bandeja.
purpose-grounds-about = Si falla, la Bandeja te avisa de que puede haber quedado anticuado.
purpose-applicability = Dónde se aplica
purpose-applicability-about = En una copia de trabajo donde falle, no se entrega a los agentes.
purpose-violation = Si se respeta
purpose-violation-about = Si falla, la Bandeja te avisa, y los agentes siguen recibiendo la regla.
purpose-completion = Cuándo está hecho
purpose-completion-about = El compromiso queda cumplido cuando se cumplen todas las de este tipo.

## Escribir una comprobación

check-kind = Qué comprobar
check-kind-path = Un archivo o carpeta existe, o no
check-kind-hash = Un archivo no ha cambiado
check-kind-text = Un archivo contiene un texto
check-kind-no-text = Un archivo no contiene un texto
check-kind-script = Un script está definido
check-kind-dependency = Un paquete es dependencia, o no
check-kind-key = Un ajuste en JSON, TOML o YAML
check-path = Ruta, desde la raíz del proyecto
check-file = Archivo, desde la raíz del proyecto
check-presence = Qué se espera
check-present = Debe estar
check-absent = No debe estar
check-hash = Su huella (SHA-256)
check-hash-hint = «Probar ahora» la rellena
check-hash-learned = Se ha rellenado la huella actual del archivo.
check-text = El texto exacto
check-manifest = Archivo, como package.json, Makefile o justfile
check-script = Nombre del script
check-definition = Qué ejecuta exactamente (opcional)
check-ecosystem = Ecosistema
check-package = Paquete
check-version = Versión, o sus primeros números (opcional)
check-keys = Las claves que llevan a él, una por línea
check-value = Su valor (opcional)
check-try = Probar ahora

## Qué espera una comprobación

expect-path = «{ $path }» existe
expect-no-path = «{ $path }» no existe
expect-hash = «{ $path }» no ha cambiado (huella { $hash })
expect-text = «{ $path }» contiene «{ $text }»
expect-no-text = «{ $path }» no contiene «{ $text }»
expect-script = «{ $path }» tiene el script «{ $name }»
expect-definition = En «{ $path }», el script «{ $name }» ejecuta «{ $text }»
expect-dependency = { $package } es una dependencia directa
expect-no-dependency = { $package } no es una dependencia directa
expect-key = «{ $path }» define { $key }
expect-value = «{ $path }» define { $key } como «{ $text }»
expect-other = Un tipo de comprobación que esta página no conoce. Recárgala.

## Qué encontró una comprobación

found-as-expected = Está como se esperaba.
found-path-missing = No está.
found-path-exists = Sí está.
found-other-hash = El archivo ha cambiado.
found-text-missing = El texto no está en el archivo.
found-text = El texto está en el archivo.
found-text-on-line = El texto está en la línea { $line }.
found-script-missing = Ese script no existe.
found-other-definition = El script ejecuta otra cosa.
found-dependency-missing = No es una dependencia directa.
found-dependency = Es una dependencia directa.
found-version = Está en la versión { $version }.
found-other-version = Está en otra versión.
found-key-missing = El archivo no tiene ese ajuste.
found-other-value = El ajuste tiene otro valor.
found-file-missing = El archivo no está.
found-unreadable = No se pudo leer el archivo.
found-malformed = El archivo está mal formado.
found-too-large = El archivo supera 1 MiB.
found-outside = Un enlace lleva fuera del proyecto.
found-root-missing = La carpeta del proyecto no está, o está vacía.
found-private = Hangar no lee ese archivo, que puede contener secretos.
found-version-unknown = Los archivos del proyecto solo dan un rango de versiones.
found-unsupported = Hangar no sabe leer en ese equipo este tipo de archivo o de comprobación.

## Notas apartadas e incidencias

challenge-about = Apartada: ha cambiado algo en lo que se apoya esta nota. Los agentes ya no la reciben.
challenge-approve = Volver a aprobar
challenge-overrules = Si la apruebas ahora, los agentes vuelven a recibirla a pesar de esto.
challenge-see = Ver por qué
evidence-expected = Se esperaba
evidence-found = Se encontró
evidence-where = Dónde
evidence-now = Ahora
evidence-back = Vuelve a estar como se esperaba.
evidence-not-back = Sigue igual, por lo que sabe Hangar.
incidents-title = Incidencias
incidents-about = Comprobaciones que fallaron. Indica si cada una fue un problema real; la regla sigue vigente en ambos casos.
incidents-waiting = Pendientes
incidents-judged = Valoradas
incidents-none = No hay incidencias pendientes
incidents-none-judged = No se ha valorado ninguna incidencia
incidents-none-about = Se abre una incidencia cuando una comprobación descubre que se incumplió una regla, o que ha perdido aquello en lo que se apoyaba.
incident-grounds = Ha cambiado algo en lo que esto se apoya.
incident-violation = Parece que se ha incumplido esta regla.
incident-completion = Esto estaba cumplido, y después ha fallado una de sus comprobaciones.
incident-delivered = El último agente que editó el archivo ya había recibido esta regla.
incident-delivery-unknown = No se sabe si algún agente había recibido antes esta regla.
incident-see-delivery = Ver esa entrega
incident-verdict = Tu valoración
incident-confirmed = Problema real
incident-false-positive = Falsa alarma
incident-judged = Valoración: { $verdict }

## Condiciones que evalúa Hangar

predicates-title = Cuándo se aplica
predicates-about = Hangar la omite donde no se aplica. Donde no puede saberlo, el agente la recibe con estas condiciones.
applies-when = Se aplica si
except-when = Salvo si
condition-add = Añadir una condición
condition-no-room = Aquí no caben más condiciones.
condition-remove = Quitar: { $condition }
condition-kind = Tipo de condición
condition-result = Resultado de la comprobación
condition-path = El agente trabaja en
condition-operation = El agente va a
condition-environment = El equipo o sistema es
condition-task = La tarea dice «kind:» y
condition-project = El proyecto es
condition-check = Una comprobación suya
condition-all = Todas estas
condition-any = Alguna de estas
condition-not = Esto no
when-and = y
when-or = o
when-not = no ({ $condition })
when-project = el proyecto es «{ $project }»
when-path = el agente trabaja en «{ $path }»
when-operation = el agente va a { $operation }
when-environment = el equipo o sistema es «{ $name }»
when-task = la tarea dice «kind:{ $label }»
when-check-passes = la comprobación { $number } se cumple
when-check-fails = la comprobación { $number } falla
when-not-project = el proyecto no es «{ $project }»
when-not-path = el agente no trabaja en «{ $path }»
when-not-operation = el agente no va a { $operation }
when-not-environment = el equipo o sistema no es «{ $name }»
when-not-task = la tarea no dice «kind:{ $label }»
operation-read = leer
operation-edit = editar
operation-test = probar
operation-build = compilar
operation-deploy = desplegar
operation-review = revisar
operation-other = hacer otra cosa
