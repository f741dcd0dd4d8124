finding-title = Buscar reglas
finding-about = Lo que se encuentre espera en tu bandeja. Ningún agente lo recibe hasta que lo apruebes.
finding-start = Empezar
cost-free = Gratis
cost-model = Llama a tu modelo

adopt = Traer las reglas escritas
adopt-about = De AGENTS.md, CLAUDE.md y los archivos de memoria de tus agentes. La que esté en varios proyectos llega una sola vez.
adopt-read = Una vez, en tus propios proyectos de { $machines }: AGENTS.md, CLAUDE.md, CLAUDE.local.md, GEMINI.md y .claude/rules. No se cambia ningún archivo.
adopt-sent = Las frases que parecen reglas, con las claves ocultas.
adopt-kept = Las que se proponen: 30 cada vez.
adopt-agent-files = Leer también los archivos de memoria de los agentes
adopt-now = Leerlos
adopt-no-machine = Ningún equipo puede hacerlo. Equipos muestra qué le falta a cada uno.

study-distil = Buscar notas en el diario
study-extract = Buscar reglas en tus palabras
study-extract-about = En lo que escribiste a los agentes, donde lo hayas permitido. También ocurre solo tras media hora de calma.
study-episodes = Buscar decisiones
study-episodes-about = En el diario y en tus palabras, 12 registros por llamada.
study-nothing = No hay nada sin leer. Lo que escribes a un agente se encuentra en un minuto, una vez que lo has permitido.
study-unread = Registros sin leer
study-calls = Llamadas para leerlos todos
study-left = Llamadas que quedan hoy
study-pay =
    { $count ->
        [one] Hacer { $count } llamada
       *[other] Hacer { $count } llamadas
    }
study-retry = Reintentar
study-hasten = Intentar ahora
study-put-off = Se volverá a intentar { $when }.
failure-queue-full = La bandeja de este proyecto está llena. Aprueba o descarta algunas propuestas.
failure-memory-paused = La memoria está llena o en cuarentena. Almacenamiento muestra cuál.

found-proposed =
    { $count ->
        [one] { $count } propuesta en la bandeja
       *[other] { $count } propuestas en la bandeja
    }
found-nothing = Nada nuevo que proponer
found-repeats = Ya conocidas: { $count }
found-dropped = Descartadas por no servir: { $count }
found-left = Para la próxima vez: { $count }
found-in-file = Está escrita en
found-in-words = Un modelo, { $model }, la encontró en tus palabras
found-in-journal = Un modelo, { $model }, la encontró en el diario
found-by-model = Un modelo, { $model }, la encontró aquí
found-revises = Actualizaría «{ $text }», que se mantiene si no la reemplazas.
found-conflicts = Contradice «{ $text }», que se mantiene si no la reemplazas.
found-decisions = Decisiones que encontró un modelo
found-decisions-about = Cuando apruebas una, un agente la recibe si tiene que ver con su tarea.
note-by-hangar = Encontrada por Hangar
audit-decision-propose = Decisión propuesta
retained-other-support = Salió de ahí, pero está aprobada o tiene otra fuente

extract-title = Reglas a partir de tus palabras
extract-about = Tu modelo lee lo que escribes a un agente y propone las reglas duraderas que contenga.
extract-to-model = Esos mensajes, con las claves ocultas y sin bloques de código. Las rutas editadas, los resultados de las pruebas y tus reglas del proyecto.
extract-to-server = La hora, la longitud y el hash de cada mensaje. Lo que se propone, con sus citas.
extract-cost = Sin que lo pidas, como mucho 4 llamadas al día, y 2 en un proyecto.
turns-on = Activado
turns-off = Desactivado
turns-need-capture = Primero permite que se lea su historial.
turns-except = Salvo en { $projects }
turns-question = ¿Enviar a tu modelo lo que escribes a { $agent }?
turns-off-question = ¿Dejar de enviar lo que escribes a { $agent }?
turns-off-effect = El trabajo en curso se descarta, aunque ya se haya pagado. Lo que aprobaste se mantiene.
turns-read = Lo que escribas al agente desde ahora, por el proceso de ese equipo.
turns-to-model = Se envía a tu modelo
turns-never = Las respuestas del agente, lo que sus herramientas leyeron o imprimieron, ni nada anterior a este momento.
turns-kept = Lo encontrado y sus citas, hasta que lo purgues.

review = Revisar con un modelo
review-now = Hacer una llamada
review-sends = Al modelo de ese equipo se le envían estos archivos con las claves ocultas, y las tecnologías y los comandos del proyecto. No cambia nada.
review-remarks =
    { $count ->
        [one] { $count } observación
       *[other] { $count } observaciones
    }
review-by = Escrito por un modelo, { $model }. Puede equivocarse.
review-cut = Solo se envió el principio de los archivos.
remark-contradiction = Contradicción
remark-vague = Imprecisa
remark-outdated = Desfasada
remark-redundant = Repetida
remark-other = Observación
