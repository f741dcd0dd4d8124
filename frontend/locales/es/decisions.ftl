## The Memory tab's views

tab-memory = Memoria
views-label = Partes de su memoria
view-notes = Notas
view-decisions = Decisiones
view-commitments = Compromisos
view-preview = Vista previa
view-deliveries = Entregas
view-sessions = Sesiones
view-storage = Espacio
view-setup = Configuración

## Decisions

decisions-active = Vigentes
decisions-search = Buscar en las decisiones
decisions-empty = Aún no hay decisiones
decisions-empty-about = Anota qué elegiste y por qué. Cada agente recibe las decisiones que afectan a su tarea.
decisions-no-past = No hay decisiones anteriores
decisions-no-past-about = Aquí se guardan las decisiones que revisas o descartas.
decisions-no-match = Ninguna decisión coincide
decision-active = Vigente
decision-revised = Revisada
decision-dismissed = Descartada
decision-conditional = Condicional
decision-unverified = Sin verificar
decision-conflict = En conflicto
decision-unverified-about = Ningún agente la recibe: no consta en el registro de auditoría. Revísala y guárdala para hacerla tuya de nuevo.
decision-conflict-about = Hay otra versión vigente, así que ningún agente recibe ninguna. Descarta una de las dos.
decision-write = Escribir una decisión
decision-revise = Revisar
decision-revise-title = Revisar la decisión
decision-dismiss = Descartar
decision-dismiss-question = ¿Descartar esta decisión?
decision-dismiss-effect = Los agentes dejan de recibirla. Queda en Anteriores, donde puedes restaurarla.
decision-restore = Restaurar
decision-relatives = Sus otras versiones
decision-more = Condiciones, alternativas y más
decision-overtaken = Cambió mientras escribías, así que no se guardó nada. Ahora dice «{ $text }»
decision-revise-that = Conservar mi texto y revisar esa
decision-gone = Se descartó mientras escribías, así que no se guardó nada.
decision-write-anew = Conservar mi texto como decisión nueva
part-decision = Decisión
part-decision-hint = Qué elegiste
part-rationale = Por qué
part-rationale-hint = El motivo, para que un agente no lo deshaga
part-conditions = Solo si
part-conditions-hint = Se pide al agente que lo compruebe antes
part-exceptions = Excepto
part-goal = Objetivo
part-context = Contexto
part-constraints = Restricciones
part-alternatives = Alternativas
part-outcome = Resultado
