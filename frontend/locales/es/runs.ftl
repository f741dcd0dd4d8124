## La lista

runs-title = Ejecuciones
runs-about = Actualizaciones y comprobaciones de compilación, probadas en una copia del último commit del proyecto.
runs-waiting = Propuestas de actualización pendientes
runs-waiting-about = Cada una es una rama que puedes fusionar o descartar. No se ha subido nada.
runs-all = Todas las ejecuciones
runs-all-about = Primero las más recientes. Se guardan las últimas 50 de cada copia de trabajo.
runs-none = Aún no se ha ejecutado nada
runs-none-about = Un operador puede probar una actualización junto a cualquier paquete desactualizado o vulnerable, y comprobar la compilación en la página de un proyecto.
runs-see-outdated = Ver paquetes desactualizados
brief-updates =
    { $count ->
        [one] { $count } propuesta de actualización pendiente
       *[other] { $count } propuestas de actualización pendientes
    }

## Una ejecución

run-build = Comprobación de compilación
run-gone = Ninguna ejecución tiene este número. Las antiguas no se guardan.
run-base = desde el commit { $commit }
run-seconds = { $seconds } s
run-minutes = { $minutes } min { $seconds } s
run-no-result = Terminó sin veredicto.
run-no-result-title = Terminó sin veredicto
run-no-result-yet = Aún sin veredicto
run-left-branch = Dejó una rama para revisar.
run-did-not-pass = No salió bien.
run-changed-nothing = No cambió nada.
run-warning-dirty = No incluyó los cambios sin confirmar.
run-warning-fresh = La versión tiene menos de tres días.
run-warning-old-elsewhere = La versión anterior sigue en uso en otra parte del proyecto.
run-warning-not-exercised = Las pruebas se ejecutan sin este paquete, así que no dicen nada de él.
run-warning-stale-lock = La instalación cambió el archivo de bloqueo: el confirmado está desfasado.
run-warning-other-version = El gestor de paquetes eligió una versión posterior a la pedida.
run-clears = Avisos que resuelve
run-would-clear = Avisos que resolvería
run-patch = Parche
run-patch-cut = El parche es demasiado largo para mostrarlo entero, así que falta su final.

## Su propuesta

run-proposal = Propuesta
run-waiting = Pendiente
run-applied = Aplicada
run-superseded = Sustituida
run-discarded = Descartada
run-merge = Lee el parche. Para fusionarlo, ejecuta esto en { $machine }:
run-applied-about = El proyecto ya no tiene la versión de la que partió.
run-superseded-about = Hay una propuesta posterior para el mismo paquete.
run-discarded-about = Ya no está pendiente.
run-branch-stayed = Ya no está pendiente, pero su rama no se borró en { $machine }.
run-discard = Descartar
run-discard-question = ¿Descartar esta propuesta?
run-discard-effect = La rama { $branch } se borra en { $machine }, salvo que esté en uso o tenga commits nuevos.

## Sus pasos

run-steps = Pasos
run-baseline = Sin la actualización
run-baseline-about = También se ejecutó el commit intacto, para ver si ya fallaba.
step-copy = Copiar el último commit
step-provide = Obtener las herramientas
step-resolve = Fijar la nueva versión
step-install = Instalar
step-prepare = Ejecutar los scripts de instalación
step-test = Probar
step-build = Compilar
step-other = Paso
step-running = en marcha
step-passed = correcto
step-exited = código de salida { $code }
step-killed = interrumpido
step-timed-out = tiempo agotado
step-stopped = detenido
step-log = Salida: { $step }
step-silent = Sin salida.

## Aislamiento

isolation = Aislamiento
isolation-container = Contenedor
isolation-container-about = Solo ve la copia, y no tiene red mientras prueba o compila.
isolation-hardened = Reforzado
isolation-hardened-about = El entorno aislado del sistema, con una carpeta personal desechable y pocas variables. La red sigue abierta.
isolation-local = Local
isolation-local-about = Sin protección: el código puede llegar a todo lo que tú puedes.
isolation-strict = Nunca menos
isolation-strict-on = Si no se consigue este nivel, la ejecución falla.
isolation-strict-off = Si no se consigue este nivel, la ejecución sigue en uno más bajo, y lo indica.
isolation-lowered = { $level }, no { $asked }
isolation-partial = { $level }, en parte
isolation-downgrade = No se aisló como «{ $level }»: { $cause }.
isolation-no-engine = no responde ningún motor de contenedores
isolation-no-image = falta su imagen
isolation-container-failed = no se pudo iniciar un contenedor
isolation-no-sandbox = el sistema no tiene un programa de aislamiento
isolation-sandbox-failed = no se pudo iniciar el entorno aislado
isolation-failed-network = No se cortó la red del contenedor.
isolation-failed-root = La raíz del contenedor no era de solo lectura.
isolation-failed-capabilities = El contenedor conservó algunos privilegios.
isolation-failed-memory = No se limitó la memoria del contenedor.
isolation-failed-processes = No se limitaron los procesos del contenedor.

## Iniciar una

upgrade = Actualizar
upgrade-in = Actualizar { $package } en { $project }
upgrade-everywhere = Actualizar en todos los proyectos
upgrade-title = Actualizar { $package }
upgrade-everywhere-title = Actualizar { $package } en todos los proyectos
upgrade-about = Hangar lo instala en una copia del último commit, ejecuta las pruebas y deja una rama. No toca tus archivos ni sube nada.
upgrade-start = Probar
upgrade-anyway = Probar de todos modos
upgrade-now-queued = En cola
upgrade-queued =
    { $count ->
        [one] { $count } ejecución en cola
       *[other] { $count } ejecuciones en cola
    }
upgrade-skipped =
    { $count ->
        [one] { $count } proyecto omitido
       *[other] { $count } proyectos omitidos
    }
target-version = Versión
target-fix = La corrección: la más baja que resuelve más avisos.
target-each-fix = La corrección de cada proyecto
target-each-fix-about = Un proyecto sin avisos que corregir recibe la última.
target-latest = La última.
target-same = La misma otra vez, aunque sea muy nueva o haya fallado.
target-typed = Otra versión
target-exact = Una versión exacta, como 1.2.3
build-title = Compilación
build-about = Hangar instala y compila una copia del último commit. No toca tus archivos.
build-start = Comprobar
build-never = No se ha comprobado si compila.
build-excerpt = El final del paso que falló
build-see-runs = Sus ejecuciones

## Veredictos

run-verdict-verified = Verificada
run-verdict-verified-about = Se instala y las pruebas del proyecto pasan.
run-verdict-unverified = Sin verificar
run-verdict-unverified-about = Se instala, pero no se ejecutó ninguna prueba con él.
run-verdict-broken-by-upgrade = La actualización lo rompe
run-verdict-broken-by-upgrade-about = Falla con la actualización, y sin ella no.
run-verdict-broken-before = Ya fallaba
run-verdict-broken-before-about = También falla sin la actualización, así que no se le atribuye el fallo.
run-verdict-up-to-date = Al día
run-verdict-up-to-date-about = El proyecto ya tiene esa versión o una posterior.
run-verdict-held-back = Retenida
run-verdict-held-back-about = Otro paquete, o una versión forzada, mantiene la versión antigua.
run-verdict-too-fresh = Demasiado nueva
run-verdict-too-fresh-about = La versión tiene menos de tres días. Una versión secuestrada suele retirarse en pocos días.
run-verdict-failed-earlier = Falló antes
run-verdict-failed-earlier-about = Esta actualización ya rompió el proyecto.
run-verdict-no-target = Sin versión
run-verdict-no-target-about = No se conoce ninguna versión a la que pasar. Escribe una.
run-verdict-not-used = No se usa
run-verdict-not-used-about = El último commit no usa el paquete.
run-verdict-unsupported = No admitida
run-verdict-unsupported-about = Hangar no puede hacer este cambio.
run-verdict-no-git = Sin git
run-verdict-no-git-about = Una ejecución parte del último commit, y esta carpeta no tiene ninguno.
run-verdict-no-toolchain = Faltan herramientas
run-verdict-no-toolchain-about = No está instalado un programa que necesita.
run-verdict-no-isolation = Sin aislamiento
run-verdict-no-isolation-about = No se puede conseguir el nivel exigido. Pide uno más bajo.
run-verdict-builds = Compila
run-verdict-builds-about = El último commit se instala y compila.
run-verdict-build-failed = No compila
run-verdict-build-failed-about = El último commit falla al instalarse o al compilar.
run-verdict-no-build = Sin compilación
run-verdict-no-build-about = El proyecto no tiene una compilación que Hangar pueda ejecutar.
run-verdict-fault = No se ejecutó
run-verdict-fault-about = El equipo no pudo hacerlo.
run-verdict-other = Terminada
run-verdict-other-about = Un Hangar más reciente sabe cómo terminó.
