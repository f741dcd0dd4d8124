## The Handoff screen

handoff-title = Traspaso
handoff-about = Continúa una conversación en otro agente o en otro equipo. La original nunca cambia.
project-handoff-about = Continúala en otro agente.
handoff-machine-offline = { $machine } (desconectado)
handoff-needs-write = Las conversaciones son privadas, así que hasta para listarlas hacen falta tareas de la clase «write».
handoff-no-machine = No se ha unido ningún equipo
handoff-unknown-machine = Ningún equipo se llama «{ $machine }»
handoff-no-machine-hint = Las conversaciones se quedan en el equipo donde se tuvieron. Añádelo en Equipos.
handoff-search = Busca en lo que se dijo
handoff-list-again = Actualizar
handoff-asking = Preguntando a { $machine }…
handoff-searching = { $machine } está buscando en sus conversaciones…
handoff-answer-lost = { $machine } respondió, pero su respuesta ya no está.
handoff-conversations = Conversaciones
handoff-untitled = Sin título
handoff-ended-on-limit = Terminó por un límite de uso
handoff-is-copy = Copia
handoff-older = Solo se listan las { $count } más recientes. Busca, o elige un proyecto, para encontrar una anterior.
handoff-none = No hay conversaciones
handoff-none-hint = Aquí aparecen las de Claude Code, Codex, Gemini CLI y OpenCode, si se tuvieron en una carpeta que { $machine } vigila.
handoff-none-in-project = No se tuvo ninguna en las carpetas de este proyecto en { $machine }. Prueba con otro equipo, o con cualquier proyecto.
handoff-no-match = Ninguna conversación dice eso
handoff-no-match-hint = Se buscan estas palabras, en este orden, en peticiones, respuestas y resúmenes. No se lee la salida de las herramientas.
handoff-store-too-new =
    { $count ->
        [one] No se lista { $count } registro de { $agent }: su formato es demasiado nuevo. Actualiza Hangar en { $machine }.
       *[other] No se listan { $count } registros de { $agent }: su formato es demasiado nuevo. Actualiza Hangar en { $machine }.
    }
handoff-store-unreadable =
    { $count ->
        [one] No se pudo leer { $count } registro de { $agent }, y no se lista.
       *[other] No se pudieron leer { $count } registros de { $agent }, y no se listan.
    }

## Where it goes, and how much

handoff-target = Continuar en
handoff-target-same = { $agent } (el mismo agente)
handoff-target-document = { $agent } (documento para pegar)
handoff-target-bundle = Otro equipo (un archivo)
handoff-tier = Cuánto
handoff-tier-full = Completo
handoff-tier-full-about = Todos los turnos, con las llamadas a herramientas y sus resultados.
handoff-tier-compact = Compacto
handoff-tier-compact-about = Una síntesis y los últimos turnos.
handoff-tier-brief = Extracto
handoff-tier-brief-about = Un documento para pegar: una síntesis y los últimos turnos.
handoff-turns = Turnos que se conservan
handoff-turns-about = De 0 a { $most }. Un turno es una petición, o todo lo que el agente hizo en respuesta.
handoff-do = Traspasar
handoff-show-steps = Ver los pasos
handoff-same-about = Esta conversación ya está en { $agent }, así que no se escribe nada. Verás los pasos para retomarla con otra cuenta. Para una copia más corta, elige Compacto.
handoff-in-doubt = Puede que se haya hecho de todos modos. Mira los recibos antes de volver a intentarlo.

## What travels

handoff-travels = Viaja
handoff-stays = Se queda
handoff-masked = Se oculta
handoff-masked-about = Solo claves de forma conocida y los valores de archivos como .env.
handoff-nothing = Nada
handoff-only-digest = Solo la síntesis
handoff-tokens =
    { $count ->
        [one] Cerca de { $count } token
       *[other] Unos { $count } tokens
    }
handoff-secrets =
    { $count ->
        [one] { $count } secreto
       *[other] { $count } secretos
    }
handoff-count-turns =
    { $count ->
        [one] { $count } turno
       *[other] { $count } turnos
    }
handoff-count-calls =
    { $count ->
        [one] { $count } llamada a una herramienta
       *[other] { $count } llamadas a herramientas
    }
handoff-count-summaries =
    { $count ->
        [one] { $count } resumen
       *[other] { $count } resúmenes
    }
handoff-count-earlier =
    { $count ->
        [one] { $count } turno anterior
       *[other] { $count } turnos anteriores
    }
handoff-count-shortened =
    { $count ->
        [one] parte de { $count } texto largo
       *[other] partes de { $count } textos largos
    }
handoff-count-reasoning =
    { $count ->
        [one] { $count } fragmento de razonamiento
       *[other] { $count } fragmentos de razonamiento
    }
handoff-count-images =
    { $count ->
        [one] { $count } imagen o archivo
       *[other] { $count } imágenes o archivos
    }
handoff-count-subagents =
    { $count ->
        [one] { $count } ejecución de un subagente
       *[other] { $count } ejecuciones de subagentes
    }
handoff-count-outputs =
    { $count ->
        [one] { $count } salida larga
       *[other] { $count } salidas largas
    }
handoff-count-rewound =
    { $count ->
        [one] { $count } mensaje deshecho
       *[other] { $count } mensajes deshechos
    }
handoff-count-unknown =
    { $count ->
        [one] { $count } registro desconocido
       *[other] { $count } registros desconocidos
    }
handoff-large = Puede ser más de lo que el modelo admite.
handoff-use-compact = Cambiar a Compacto
handoff-still-writing = El agente aún estaba escribiendo, así que se omite su último registro.
handoff-forked = Se bifurcó de otra conversación, cuyos turnos no contiene.
handoff-other-commit = La copia de trabajo está en un commit distinto del que tenía al crearse el archivo.
handoff-uncommitted = El otro equipo tenía cambios sin confirmar, y el archivo no los contiene.

## What was made

handoff-copied = { $agent } ya tiene una copia.
handoff-resume = Para continuar, ejecuta esto en { $machine }:
handoff-open-app = O, en { $machine }, ábrela en la aplicación de Codex
handoff-same-done = No hizo falta escribir nada.
handoff-sign-in = Primero cambia de cuenta en { $machine }, línea a línea:
handoff-document = El documento
handoff-document-done = El documento está listo.
handoff-paste = Pégalo en { $agent } como primer mensaje. Hangar no lo guarda.
handoff-bundle-done = El archivo está en { $machine }.
handoff-bundle-about = Contiene tus peticiones y el código que leyó el agente, así que llévalo como llevarías el código. No contiene los archivos del proyecto, así que sube tu trabajo.
handoff-bundle-agent = El agente del otro equipo
handoff-bundle-next = Lleva allí el archivo y ejecuta esto en la carpeta donde lo dejes:
handoff-counts = Qué viajó

## Receipts

handoff-receipts = Recibos
handoff-no-receipts = Cada traspaso deja aquí un recibo, con sus cifras y sin nada de su texto.
handoff-receipt = De { $source } a { $target }
handoff-receipt-bundle = De { $source } a un archivo
handoff-asked-by = a petición de { $agent }
handoff-secrets-masked =
    { $count ->
        [one] { $count } secreto oculto
       *[other] { $count } secretos ocultos
    }
handoff-copy-id = La copia:
