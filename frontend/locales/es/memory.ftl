## La bandeja

inbox-title = Bandeja
inbox-about = Ningún agente recibe una nota de aquí hasta que la apruebes.
inbox-empty = No hay nada pendiente
inbox-empty-about = Cuando un agente proponga una nota, una actualización deje una rama o falle una comprobación, te esperará aquí.
inbox-gone = Esa nota ya no está pendiente.
inbox-all-projects = Todos los proyectos
inbox-key-next = Siguiente
inbox-key-previous = Anterior
nav-waiting =
    { $count ->
        [one] { $count } asunto pendiente
       *[other] { $count } asuntos pendientes
    }
nav-proposals =
    { $count ->
        [one] { $count } nota espera en la Bandeja
       *[other] { $count } notas esperan en la Bandeja
    }
proposal-approve = Aprobar
proposal-edit = Editar y aprobar
proposal-make-room = Hacer sitio…
proposal-everywhere = Esta es para todos tus proyectos.
proposal-similar = Notas parecidas
proposal-replace = Sustituir
proposal-replace-label = Sustituir «{ $text }» por esta propuesta
memory-edit = Editar
memory-discard = Descartar
memory-undo = Deshacer
agent-on-machine = { $agent } en { $machine }

## Notas

notes-current = Aprobadas
notes-past = Anteriores
notes-empty = Aún no hay notas
notes-empty-about = Una nota es una regla breve que reciben todos los agentes en este proyecto. Escribe una o aprueba la de un agente.
notes-no-past = No hay notas anteriores
notes-no-past-about = Aquí aparecen las notas que sustituyes, descartas, retiras o purgas.
note-proposed = Propuesta
note-approved = Aprobada
note-superseded = Sustituida
note-discarded = Descartada
note-challenged = Apartada
note-withdrawn = Retirada
note-purged = Purgada
commitment = Compromiso
note-expired = Caducada
note-everywhere = Todos los proyectos
note-unverified = Ningún agente la recibe: su aprobación no consta en el registro de auditoría. Edítala y guárdala para aprobarla de nuevo.
note-by-agent = Propuesta por { $agent }
note-by-owner = Escrita por ti
note-wakes = solo para
note-until = hasta el { $day }
note-write = Escribir una nota
note-edit = Editar la nota
note-text = Nota
note-length = { $used } de { $most } caracteres
note-place = Solo para esta ruta (opcional)
note-last-day = Último día (opcional)
note-for-all = Para todos mis proyectos
note-replaces = En lugar de
note-replaces-none = Ninguna otra nota
note-history = Historial
note-predecessors = Sustituyó a
note-undo-last = Deshacer el último cambio
note-discard-question = ¿Descartar esta nota?
note-discard-effect = Los agentes dejan de recibirla. Queda en Anteriores, donde puedes deshacerlo.
room-characters = { $used } / { $most } caracteres
room-sleeping = { $used } / { $most } notas con ruta
room-title = Espacio para notas
room-project = Este proyecto
room-about = Todos los agentes reciben las notas sin ruta, por eso su longitud es limitada. Una nota con ruta ocupa una plaza en su lugar.
room-taken = Espacio ocupado: { $usage }

## El diario

tab-journal = Diario
journal-search = Buscar en el diario
journal-search-hint = Palabras o “una frase”
journal-empty = El diario está vacío
journal-empty-about = Los agentes conectados anotan aquí lo que han hecho, para ti y para los demás.
journal-no-match = Ninguna entrada coincide
journal-no-match-about = Se buscan palabras completas, y deben aparecer todas.
entry-kind = Tipo
entry-any-kind = Cualquier tipo
entry-change = Cambio
entry-decision = Decisión
entry-note = Observación
entry-blocker = Bloqueo
entry-details = Detalles

## Tareas

tab-tasks = Tareas
tasks-unfinished = Pendientes
tasks-closed = Cerradas
tasks-empty = No hay tareas pendientes
tasks-none-closed = No hay tareas cerradas
tasks-empty-about = Tú y tus agentes podéis añadir tareas. Un agente se asigna una antes de empezar.
task-add = Añadir una tarea
task-edit = Editar la tarea
task-title = Título
task-description = Descripción
task-description-hint = Lo que un agente necesita saber para hacerla
task-result = Resultado
task-open = Abierta
task-held = Asignada a { $agent }
task-done = Hecha
task-done-by = Hecha por { $agent }
task-discarded = Descartada
task-by-agent = Añadida por { $agent }
task-by-owner = Añadida por ti
task-finish = Terminar
task-release = Liberar
task-reopen = Reabrir

## El registro de auditoría

audit-title = Registro de auditoría
audit-about = Tus decisiones y los tokens rechazados. Cada fila se sella con la anterior.
audit-empty = Aún no se ha decidido nada
audit-empty-about = El registro empieza con la primera nota que apruebes o escribas.
audit-verify = Verificar
audit-sound =
    { $count ->
        [one] La cadena está intacta: { $count } fila.
       *[other] La cadena está intacta: { $count } filas.
    }
audit-unanchored = Al archivo externo a la base de datos pueden faltarle filas, cuya pérdida no se notaría.
audit-altered = La fila { $row } fue alterada. Revisa tus notas.
audit-missing = Falta la fila { $row }. Revisa tus notas.
audit-reordered = La fila { $row } está fuera de orden. Revisa tus notas.
audit-cut-off = El registro se cortó a partir de la fila { $row }, por una edición o al restaurar una copia. Revisa tus notas.
audit-note = La nota { $id } figura como aprobada, pero ninguna fila lo confirma. Ningún agente la recibe.
audit-decision = La decisión { $id } figura como vigente, pero ninguna fila lo confirma. Ningún agente la recibe.
audit-commitment = El compromiso { $id } figura como abierto, pero ninguna fila lo confirma. Ningún agente lo recibe.
audit-approve = Aprobada
audit-reject = Rechazada
audit-write = Escrita
audit-change = Modificada
audit-supersede = Sustituida
audit-discard = Descartada
audit-undo = Cambio deshecho
audit-decision-write = Decisión escrita
audit-decision-revise = Decisión revisada
audit-decision-dismiss = Decisión descartada
audit-decision-restore = Decisión restaurada
audit-note-challenge = Apartada
audit-note-import = Importada
audit-check-add = Comprobación añadida
audit-check-change = Comprobación modificada
audit-check-remove = Comprobación quitada
audit-incident-judge = Incidencia valorada
audit-commitment-write = Compromiso escrito
audit-commitment-fulfil = Compromiso cumplido
audit-commitment-cancel = Compromiso anulado
audit-memory-withdraw = Retirada de memoria
audit-memory-purge = Purga de memoria
audit-memory-import = Memoria importada
audit-memory-reconcile = Cuarentena terminada
audit-quota-change = Límites modificados
audit-restored = Copia de seguridad restaurada
audit-consent-allow = Lectura permitida
audit-consent-revoke = Lectura revocada
audit-consent-inherit = Lectura según el ajuste general
audit-list = Consulta de las propuestas
audit-unknown-token = Token desconocido rechazado
audit-wrong-role = Rechazado por su rol
