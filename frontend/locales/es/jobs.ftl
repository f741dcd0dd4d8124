## Asking a machine for work

actions = Acciones
actions-more = Más acciones
rescan = Reanalizar
rescan-will-wait = { $machine } está desconectado, así que el análisis lo esperará.
open = Abrir
open-editor = Abrir en el editor
open-folder = Abrir la carpeta
open-folder-about = En el gestor de archivos del equipo que la tiene.
open-terminal = Abrir una terminal
open-terminal-about = En su carpeta, en el equipo que la tiene.
obstacle-retired = { $machine } está retirado. Reconéctalo en Equipos.
obstacle-no-worker = En { $machine } nunca se ha iniciado el servicio, así que no acepta tareas ni vigila nada. Inícialo allí, con las carpetas de sus proyectos:
obstacle-old-worker = La versión de Hangar de { $machine } es demasiado antigua para esto. Actualízala.
obstacle-old-server = El servidor es demasiado antiguo para dar tareas a { $machine }. Actualiza el servidor.
obstacle-blocked = { $machine } no lo permite. Para permitirlo, ejecuta en él:
obstacle-offline = { $machine } está desconectado, así que no se puede abrir nada en él.

## How a job is going

jobs-title = Tareas
jobs-none = Aún no se ha pedido nada a ningún equipo.
job-other = Tarea
task-try-check = Probar una comprobación
task-upgrade = Actualizar { $package } a { $version }
task-build = Comprobar la compilación
task-drop-branch = Borrar { $branch }
task-conversations = Listar conversaciones
task-handoff = Traspasar una conversación
failure-no-conversation = No se encontró esa conversación, o no se dijo nada en ella.
failure-too-large = La conversación es demasiado grande para traspasarla.
failure-format-too-new = El formato del agente es demasiado nuevo. Actualiza Hangar en { $machine }.
job-dismiss = Descartar
job-waits = Esperando su turno…
job-waits-offline = Esperando a { $machine }, que está desconectado.
job-waits-retry = El último intento no terminó. Se volverá a intentar.
job-running = En curso…
job-progress = { $done } de { $total }
job-cancelling = Deteniéndose…
job-cancelled = Cancelada.
job-done = Hecho.
job-opened = Abierto con { $program } en { $machine }.
job-failed = Falló.
rescan-unchanged = Hecho. No había cambios.
rescan-changed = Hecho: { $changes }.
rescan-added =
    { $count ->
        [one] { $count } copia de trabajo añadida
       *[other] { $count } copias de trabajo añadidas
    }
rescan-updated =
    { $count ->
        [one] { $count } copia de trabajo actualizada
       *[other] { $count } copias de trabajo actualizadas
    }
rescan-missing =
    { $count ->
        [one] { $count } copia de trabajo no encontrada
       *[other] { $count } copias de trabajo no encontradas
    }
failure-outside-roots = La carpeta no está entre las que vigila { $machine }. Añádela allí.
failure-folder-unavailable = La carpeta no está o no se puede leer. Comprueba su disco y sus permisos.
failure-no-program = No se pudo iniciar ningún programa para esto en { $machine }.
failure-worker-lost = { $machine } dejó de responder antes de terminar. Vuelve a intentarlo.
failure-expired = { $machine } no la recogió a tiempo. Vuelve a intentarlo cuando esté conectado.
