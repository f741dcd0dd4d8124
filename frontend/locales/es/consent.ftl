## What may be read

consent-tab = Historiales
consent-title = Qué puede leer Hangar, en todos los proyectos
consent-about = Los acuses, leídos del historial del agente, indican si llegaron tus notas. La actividad indica qué hizo. Hasta que lo permitas, solo se mide el tamaño de sus archivos.
consent-project-title = Qué puede leer Hangar en este proyecto
consent-project-about = Los acuses, leídos del historial del agente, indican si llegaron tus notas. La actividad indica qué hizo. Lo que elijas aquí prevalece sobre el ajuste general.
consent-see-all = Todos los proyectos
consent-for-all = Ajuste general: { $level }
consent-size = { $size } en { $files }, en { $machine }
consent-no-history = Ningún equipo ha informado de un historial.
consent-since = Permitido desde el { $date }
consent-not-allowed = Sin permiso
consent-except = Con ajuste propio:
level-follow = Ajuste general
level-off = Nada
level-receipts = Solo acuses
level-activity = Acuses y actividad
level-label-all = Qué se lee de { $agent } en todos los proyectos
level-label-project = Qué se lee de { $agent } en este proyecto
consent-allow = Permitir
consent-allow-all = Permitir todos
consent-follow = Seguir el ajuste general
consent-turn-off = Desactivar
consent-question-all = ¿Leer el historial de { $agent } en todos los proyectos?
consent-question-project = ¿Leer el historial de { $agent } en { $project }?
consent-off-all = ¿Desactivar la lectura de { $agent }?
consent-off-project = ¿Desactivar la lectura de { $agent } en { $project }?
consent-off-effect = No se lee nada más. El agente sigue recibiendo tu memoria aprobada, pero no se podrá comprobar si llega.
consent-own-stay = Los proyectos con ajuste propio lo conservan.
consent-revoke-for = Revocar la lectura de { $agent }
consent-revoke-question = ¿Dejar de leer el historial de { $agent } en todas partes?
consent-revoke-effect = Se detiene al instante, en todos los equipos y proyectos, tengan o no ajuste propio. Tu memoria aprobada se conserva.

## The notices. Their numbers are stored as what the owner agreed to.

notice-title = Aviso { $number }: { $level }
notice-read = Se lee
notice-read-text = El servicio de cada equipo abre allí el historial de sesiones del agente, en modo de solo lectura y a partir de ahora.
notice-sent = Se envía a tu servidor
notice-sent-session = El id de la sesión, la versión del agente y cuándo empiezan, se compactan y terminan las sesiones
notice-sent-receipts = Los ids y hashes de la memoria de Hangar que encuentre
notice-sent-paths = Qué archivos del proyecto se leyeron o editaron, solo sus rutas
notice-sent-commands = El tipo de cada comando, como compilar o probar, pero nunca el comando
notice-sent-results = Los resultados de las pruebas, en cifras, y los fallos de herramientas
notice-sent-commits = Los ids de los commits, con lo que se atribuyen al agente
notice-never = Nunca se envía
notice-never-text = Ningún texto: ni peticiones, ni respuestas, ni código, ni salidas.
notice-cost = Coste
notice-cost-text = Ninguno. No se llama a ningún modelo.
notice-kept = Se guarda
notice-kept-text = Lo ocurrido en una sesión, 90 días. Los acuses, y qué agente hizo un commit, no caducan. Revocar no borra nada.
notice-revoke = Para pararlo
notice-revoke-text = Revócalo en Agentes, Historiales. Se detiene al instante y tu memoria aprobada se conserva.

## Older history

backfill = Leer historial anterior
backfill-about = Las sesiones anteriores a tu permiso solo se leen si lo pides, y solo para lo que está permitido ahora. Antes verás cuánto hay. Los días van en UTC.
backfill-machine = Equipo
backfill-from = Primer día
backfill-until = Último día
backfill-project = Proyecto
backfill-all-projects = Todos los permitidos
backfill-preview = Ver cuánto hay
backfill-confirm =
    { $count ->
        [one] Leer { $count } sesión
       *[other] Leer { $count } sesiones
    }
backfill-nothing = No hay sesiones que leer en esos días.
backfill-planned =
    { $count ->
        [one] { $count } sesión, { $size }. Llamadas a modelos: { $calls }.
       *[other] { $count } sesiones, { $size }. Llamadas a modelos: { $calls }.
    }
backfill-done =
    { $count ->
        [one] Se leyó { $count } sesión, { $size }. Eventos encontrados: { $facts }.
       *[other] Se leyeron { $count } sesiones, { $size }. Eventos encontrados: { $facts }.
    }
task-backfill-preview = Medir el historial anterior de { $agent }
task-backfill = Leer el historial anterior de { $agent }
