## What an agent would get

preview-about = Mira qué recibiría exactamente un agente. No se envía ni se registra nada.
preview-when = Cuando
preview-start = Empieza
preview-edit = Edita
preview-task = Pregunta
preview-task-text = La tarea por la que pregunta
preview-task-hint = Añadir un reembolso a la factura
preview-operation = Qué va a hacer
preview-no-operation = sin indicar
preview-path = El archivo, desde la raíz del proyecto
preview-path-optional = Un archivo (opcional)
preview-show = Mostrar
preview-nothing-on-edit = Ninguna nota se limita a esta ruta, así que el agente no recibe nada más al editarla.
preview-chosen = Por qué está cada una
preview-none-chosen = No se aplica ninguna nota ni decisión.
preview-left-out = Queda fuera
preview-none-left-out = Nada.
preview-did-not-fit = No cupo
preview-too-many = Coincidían tantas que solo se tuvieron en cuenta las mejores.
preview-continues = El agente puede pedir el resto.
chosen-always = se entrega siempre
chosen-place = limitada a esta ruta
chosen-id = la tarea la nombra
chosen-path = nombra este archivo
chosen-word = «{ $word }»
chosen-words = coincide en { $words }
omitted-no-room =
    { $count ->
        [one] { $count } regla no cupo.
       *[other] { $count } reglas no cupieron.
    }
omitted-unrelated =
    { $count ->
        [one] { $count } regla es para otras rutas, tareas o condiciones.
       *[other] { $count } reglas son para otras rutas, tareas o condiciones.
    }
omitted-required =
    { $count ->
        [one] { $count } regla obligatoria no cupo.
       *[other] { $count } reglas obligatorias no cupieron.
    }
omitted-no-project =
    { $count ->
        [one] { $count } regla no es de ningún proyecto conocido.
       *[other] { $count } reglas no son de ningún proyecto conocido.
    }
omitted-conflict =
    { $count ->
        [one] { $count } decisión está en conflicto con otra.
       *[other] { $count } decisiones están en conflicto.
    }
omitted-other =
    { $count ->
        [one] { $count } regla, por otro motivo.
       *[other] { $count } reglas, por otros motivos.
    }
exact-text = El texto exacto
exact-length =
    { $count ->
        [one] { $count } carácter
       *[other] { $count } caracteres
    }
whole-ready = Completo: están todas las reglas obligatorias.
whole-conditional = Completo, pero una parte depende de condiciones que se pide al agente que compruebe.
whole-conflict = Se retuvieron decisiones que se contradicen. Descarta una de ellas en Decisiones.
whole-incomplete = Incompleto: no cupo una regla obligatoria. Acorta o descarta algunas notas.
whole-unavailable = No se pudo dar la memoria en ese momento, y el texto lo indica.

## Deliveries

deliveries-empty = Aún no se ha entregado nada
deliveries-empty-about = Con sus hooks instalados, un agente recibe las notas de este proyecto al empezar cada sesión.
deliveries-see-hooks = Ver los hooks
deliveries-recent = Entregas recientes
delivery-title = Entrega
delivery-rules =
    { $count ->
        [one] { $count } regla
       *[other] { $count } reglas
    }
delivery-latency = respondida en { $milliseconds } ms
delivery-text-gone = El texto ya no está. Se guarda 30 días, o hasta que se purga una de sus reglas.
occasion-start = Al empezar
occasion-resume = Al reanudar
occasion-clear = Tras vaciar la sesión
occasion-compact = Tras compactar
occasion-edit = Al editar
occasion-asked = A petición suya

## Whether it arrived

arrival-full = Llegó entera
arrival-partial = Llegó en parte
arrival-not-found = No consta
arrival-unknown = Sin confirmar
receipts-about = Entregas, según el registro de cada agente. Que una regla llegue no demuestra que se siga.
delivered-never = Aún no se ha entregado.
delivered-last = Entregada por última vez a { $agent } { $when }; { $arrival }.
delivered-earlier = Se entregó una versión anterior a { $agent } { $when }; { $arrival }.
delivered-full = llegó entera
delivered-not-found = no consta en su registro
delivered-unknown = llegada sin confirmar
doubt-not-allowed = Hangar no tiene permiso para leer su historial.
doubt-not-read = Esa parte de su historial no se ha leído.
doubt-no-site = Su registro no distingue la memoria del texto tecleado.
doubt-asked = Lo que pide un agente no deja acuse.
doubt-no-session = Fue a un subagente o a una sesión sin identificar.
doubt-gone = El agente ya había dejado de esperarla.
