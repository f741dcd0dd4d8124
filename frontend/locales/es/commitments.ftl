## Compromisos

commitments-open = Abiertos
commitments-closed = Cerrados
commitments-none = No hay compromisos abiertos
commitments-none-closed = No hay compromisos cerrados
commitments-about = Un compromiso es algo que hay que hacer. Solo tú o sus comprobaciones podéis cerrarlo; ningún agente puede.
commitment-open = Abierto
commitment-fulfilled = Cumplido según tú
commitment-fulfilled-by-checks = Cumplido según sus comprobaciones
commitment-cancelled = Anulado
commitment-withdrawn = Retirado
commitment-purged = Purgado
commitment-unverified = Ningún agente lo recibe: no consta en el registro de auditoría. Escribe una continuación para hacerlo tuyo de nuevo.
commitment-write = Escribir un compromiso
commitment-text = Qué hay que hacer
commitment-final = Después no se puede editar, solo continuar.
commitment-conditions = Solo si (opcional)
commitment-task = Su tarea
commitment-no-task = Ninguna tarea
commitment-criteria-about = Queda cumplido cuando todas estas se cumplen en la copia principal, en su rama predeterminada. Si no hay ninguna, solo tú puedes darlo por cumplido.
commitment-follow-up = Continuar
commitment-follows = Continúa
commitment-follows-that = Continúa «{ $text }», que queda como está.
commitment-fulfil = Dar por cumplido
commitment-fulfil-question = ¿Dar por cumplido este compromiso?
commitment-cancel = Anular
commitment-cancel-question = ¿Anular este compromiso?
commitment-close-effect = Pasa a Cerrados y no se puede reabrir. Aún podrás continuarlo con uno nuevo.
commitment-see-case = Su tarea

## El expediente de una tarea

case-button = Expediente
case-title = Expediente de la tarea
case-asked = Pedido
case-asked-about = La tarea, tal como se escribió.
case-decided = Decidido
case-decided-about = Tus decisiones vigentes.
case-declared = Declarado
case-declared-about = Lo que dice el agente, sin verificar.
case-checked = Comprobado
case-checked-about = Lo que vieron las comprobaciones de sus compromisos.
