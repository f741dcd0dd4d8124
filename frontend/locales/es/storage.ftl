## El espacio que ocupa la memoria

storage-title = Almacenamiento
storage-about = Lo que guarda el propio Hangar: la memoria de los agentes, las copias de seguridad y lo que has borrado.
quota-title = Espacio para la memoria
quota-about = Cuando se llena, Hangar deja de leer los historiales de los agentes hasta que haya sitio. Los agentes siguen recibiendo su memoria, tú puedes seguir escribiendo y no se borra nada para hacer hueco.
quota-warning = La memoria está cerca de su límite. Cuando se llene, dejarán de leerse los historiales de los agentes.
quota-full = La memoria ha llegado a un límite, así que la lectura de historiales está en pausa ahí. Sube el límite o purga algo.
quota-see = Ver los límites
quota-nearly-full = Casi lleno
quota-is-full = Lleno
quota-used = { $used } de { $limit }
quota-catalog = Toda la memoria
quota-snapshots = Notas, decisiones y compromisos
quota-offers = Textos entregados a los agentes
quota-facts = Datos de las sesiones
quota-each-project = Cada proyecto puede ocupar { $limit }. Aquí aparecen los que más ocupan.
quota-unlisted = Este proyecto no está entre los que más ocupan. Puede ocupar { $limit }.
quota-change = Cambiar los límites
quota-catalog-limit = Para toda la memoria, en MiB
quota-project-limit = Para cada proyecto, en MiB

## Exportar e importar

transfer-title = Exportar e importar
transfer-project = Las notas, decisiones, compromisos, tareas y diario de este proyecto, en un archivo JSON. No contiene nada retirado ni purgado.
transfer-all = Las notas y decisiones que valen para todos tus proyectos, en un archivo JSON. Las de un proyecto están en su pestaña Memoria, en Espacio.
export = Exportar
export-quarantined = No se puede exportar nada mientras la memoria esté en cuarentena.
import = Importar…
import-title = Importar memoria
import-adds = Añadiría
import-added = Añadido
import-nothing = Nada nuevo.
import-proposals =
    { $count ->
        [one] { $count } propuesta para la Bandeja
       *[other] { $count } propuestas para la Bandeja
    }
import-present =
    { $count ->
        [one] { $count } elemento ya está aquí.
       *[other] { $count } elementos ya están aquí.
    }
import-forgotten =
    { $count ->
        [one] { $count } elemento se retiró o purgó aquí.
       *[other] { $count } elementos se retiraron o purgaron aquí.
    }
import-past =
    { $count ->
        [one] { $count } elemento ya no está vigente.
       *[other] { $count } elementos ya no están vigentes.
    }
import-refused = No aceptado
import-approves = Al importar apruebas como tuyas las notas y decisiones del archivo, y los agentes las reciben de inmediato. Importa solo un archivo de confianza.
import-confirm = Importar y aprobar
import-done = Se ha importado el archivo.

## Copias de seguridad

backups-title = Copias
backups-about = Cada copia de seguridad contiene todo el catálogo y su memoria. Descarga una de vez en cuando y guárdala lejos del servidor y de otras personas.
backups-none = Aún no hay copias de seguridad.
backups-scheduled = El servidor hace una cada noche y antes de actualizarse, y guarda las últimas { $kept } de cada tipo en { $folder }.
backups-unscheduled = El servidor está configurado para no hacer ninguna por sí solo. Las copias se guardan en { $folder }.
backups-no-folder = El servidor no tiene carpeta para copias de seguridad, así que no guarda ninguna.
backup-take = Hacer una copia
backup-upload = Subir una…
backup-kept = Guardada como { $name }.
backup-nightly = Nocturna
backup-upgrade = Antes de actualizar
backup-replaced = Antes de restaurar
backup-uploaded = Subida
backup-manual = Hecha por ti
backup-foreign = De otro catálogo
backup-restore = Restaurar…
backup-delete = Eliminar
backup-delete-question = ¿Eliminar esta copia de seguridad?
backup-delete-effect = Su archivo se elimina del servidor. No se puede deshacer.
restore-title = Restaurar esta copia
restore-sound = Se ha comprobado el archivo, y está íntegro.
restore-taken = Hecha
restore-release = Con
restore-replaces = Sustituye todo el catálogo: proyectos, memoria, equipos y tokens. Antes se hace una copia de lo que hay ahora, para que puedas volver atrás.
restore-replays = Lo que hayas retirado o purgado desde entonces sigue así.
restore-foreign = Es de otro catálogo. Salvo que su registro de borrados también esté aquí, su memoria empezará en cuarentena.
restore-signs-out = Puede que el catálogo restaurado no conozca este navegador, y entonces se cerrará la sesión. Para obtener un enlace nuevo, ejecuta esto en el servidor:
restore-confirm = Sustituir el catálogo
restore-running = Restaurando. Deja abierta esta página…
restore-done = El catálogo está como el { $taken }.
restore-kept = Lo que había antes se guarda como { $name }.
restore-replayed =
    { $count ->
        [one] Se ha rehecho { $count } borrado posterior.
       *[other] Se han rehecho { $count } borrados posteriores.
    }
restore-quarantined = La memoria está ahora en cuarentena. { $fault }
