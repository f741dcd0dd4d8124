## Asking every machine

filter-project = Proyecto
filter-any-project = Cualquier proyecto
operators-only = Solo para operadores
ask-an-operator = Un operador puede pedírselo aquí a los equipos.
not-checked = Aún sin revisar
unchecked-checkouts =
    { $count ->
        [one] { $count } copia de trabajo está sin revisar.
       *[other] { $count } copias de trabajo están sin revisar.
    }
inquiry-running = Preguntando a tus equipos…
inquiry-unanswered = Sin respuesta completa
inquiry-unable =
    { $count ->
        [one] { $machines } no puede responder ahora
       *[other] { $machines } no pueden responder ahora
    }
inquiry-offline = { $machine } está desconectado. Enciéndelo o ejecuta «hangar watch» en él, y vuelve a preguntar.
answer-partial = Una parte no se pudo leer
task-search = Buscar en el código
task-secrets = Buscar secretos en los archivos
task-secrets-history = Buscar secretos en el historial
task-disk = Medir el uso de disco
task-assets = Buscar recursos sin usar
task-hidden-work = Buscar trabajo que git no muestra
job-examined =
    { $count ->
        [one] Se examinó { $count } copia de trabajo.
       *[other] Se examinaron { $count } copias de trabajo.
    }
job-unreached =
    { $count ->
        [one] No se llegó a { $count } copia de trabajo. Comprueba que su disco está conectado y que el equipo vigila su carpeta:
       *[other] No se llegó a { $count } copias de trabajo. Comprueba que sus discos están conectados y que el equipo vigila sus carpetas:
    }

## What was left unread

skipped = Omitidos: { $reasons }
skip-binary = binarios
skip-too-large = demasiado grandes
skip-long-line = líneas muy largas
skip-vendored = código de terceros
skip-lockfile = archivos de bloqueo
skip-link = enlaces
skip-unreadable = no se pudo leer
skip-placeholder = solo en la nube
skip-not-fetched = sin descargar
skip-platform-owned = en carpetas de la plataforma
skip-over-budget = por encima del límite
skip-other = otro motivo
