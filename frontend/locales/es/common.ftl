## Words that every screen uses

loading = Cargando
unknown = Se desconoce
just-now = ahora mismo
cancel = Cancelar
save = Guardar
at-least = al menos { $count }
confidence = confianza: { $share }
close = Cerrar
retry = Reintentar
download = Descargar
copy = Copiar
copied = Copiado
copy-blocked = Cópialo a mano
show-more = Mostrar más
shown-of-total = { $shown } de { $total }
and-more = y { $count } más
commits =
    { $count ->
        [one] { $count } commit
       *[other] { $count } commits
    }
commits-unknown = commits sin contar
files =
    { $count ->
        [one] { $count } archivo
       *[other] { $count } archivos
    }
files-at-least = al menos { $count } archivos
files-unknown = archivos sin contar
scanned = analizado { $when }

## Navigation

skip-to-content = Saltar al contenido
nav-label = Principal
nav-find = Buscar
nav-more = Más
nav-code = Código
nav-tidying = Limpieza
nav-agents = Memoria y agentes
nav-setup = Configuración
server-away = El servidor no responde. Reintentando…
nav-unbacked =
    { $count ->
        [one] { $count } proyecto tiene trabajo sin respaldo
       *[other] { $count } proyectos tienen trabajo sin respaldo
    }
palette-label = Buscar proyecto o pantalla
palette-results = Resultados
palette-screens = Pantallas
palette-nothing = Nada coincide con «{ $text }».
palette-key-move = Moverse
palette-key-open = Abrir
not-found-title = Aquí no hay nada
not-found-page = Ninguna página tiene esta dirección.
not-found-project = El catálogo no tiene ningún proyecto «{ $slug }».
not-found-back = Ir a Proyectos

## Errors

error-title = No se pudo cargar
error-unreachable = El servidor no respondió. Comprueba tu conexión y que Hangar esté en marcha.
error-unexpected = No se entendió la respuesta del servidor. Recarga la página, por si Hangar se ha actualizado.
error-invalid-input = El servidor no lo aceptó. Corrígelo e inténtalo de nuevo.
error-unauthenticated = Este navegador ya no tiene sesión. Vuelve a iniciarla.
error-invalid-code = Ese código es incorrecto, ya se usó o ha caducado. Pide uno nuevo.
error-wrong-role = Tu rol no lo permite. Inicia sesión como operador.
error-cross-site = La petición parecía venir de otro sitio. Abre Hangar en su propia dirección.
error-not-found = Ya no existe. Recarga la página.
error-label-taken = Otro token ya tiene ese nombre. Elige uno distinto.
error-not-done = No se pudo hacer
error-name-taken = Otro equipo ya tiene ese nombre. Elige uno distinto.
error-class-blocked = Ese equipo no permite este tipo de tarea. En Equipos verás el comando que la permite.
error-no-worker = Ese equipo no está conectado. Enciéndelo o ejecuta en él «hangar watch».
error-update-needed = El equipo y el servidor tienen versiones demasiado distintas. Actualiza el más antiguo.
error-stale-revision = Cambió mientras lo mirabas, así que no se hizo nada. Léelo de nuevo.
error-notes-full = No cabe entre las notas que los agentes reciben siempre. Acórtala, limítala a una ruta o sustituye otra.
error-sleeping-notes-full = No cabe otra nota con ruta. Sustituye o descarta una.
error-queue-full = Este proyecto ya tiene todas las propuestas en espera que admite. Decide antes sobre una.
error-invalid-check = Esa comprobación o condición no se puede usar. Corrígela y vuelve a intentarlo.
error-stale-plan = La vista previa ha quedado anticuada, así que no se borró nada. Lee la nueva y vuelve a confirmar.
error-quota-full = La memoria ocupa todo el espacio permitido. Sube su límite en Almacenamiento o purga algo.
error-quarantined = La memoria está en cuarentena. El aviso al principio de la página lleva a la solución.
error-consent-required = Hangar no tiene permiso para leer ahí el historial de ese agente. Permítelo antes en Agentes.
error-conflict = Ahora mismo no se puede hacer. Revísalo, por si algo acaba de cambiar.
error-too-many-attempts = Han llegado demasiados códigos incorrectos desde esta dirección. Espera unos minutos y vuelve a intentarlo.
error-too-large = Es demasiado grande para el servidor. Acórtalo.
error-database-unavailable = El servidor no puede conectar con su base de datos. Inténtalo de nuevo en un momento.
error-internal = Algo falló en el servidor. La causa está en su registro.

## Settings

settings-title = Ajustes
settings-browser = Este navegador
settings-browser-about = Estas preferencias se quedan en este dispositivo.
settings-language = Idioma
settings-theme = Tema
settings-signed-in = Sesión iniciada · { $role }
theme-system = Sistema
theme-light = Claro
theme-dark = Oscuro

## What a scan could not read

problem-unreadable-folder = Carpeta ilegible
problem-unreadable-file = Archivo ilegible
problem-malformed-file = Archivo mal formado
problem-stale-lockfile = Archivo de bloqueo desactualizado
problem-unreadable-repository = Repositorio ilegible
problem-symlink-loop = Bucle de enlaces
problem-over-limit = Supera un límite
problem-other = Sin leer
