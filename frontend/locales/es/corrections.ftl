## The Corrections tab

tab-corrections = Correcciones
corrections-about = Lo que corrijas aquí se conserva al volver a analizar. Los archivos del proyecto no cambian.
corrections-unsaved = Hay cambios sin guardar.
corrections-saved = Guardado. Se conserva al volver a analizar.
corrections-refused = No se guardó nada. Revisa el campo marcado.
corrections-identity = Qué es
corrections-technologies = Tecnologías
corrections-commands = Comandos
corrections-commands-note = Un comando se ejecuta en la carpeta raíz del proyecto y sustituye a todos los encontrados para su fin. Bórralo para no tener ninguno.
field-name = Nombre
field-description = Descripción
field-icon = Icono
field-scanned = Según el análisis
field-corrected = Corregido
field-changed = Sin guardar
field-resetting = Se restablece al guardar
field-resetting-hint = Lo que encuentre el análisis
field-reset = Restablecer
field-undo = Deshacer
icon-choose = Elegir imagen
icon-remove = Quitar
icon-hint = PNG, JPEG, WebP, ICO o SVG. Las imágenes grandes se reducen a { $side } px.
icon-ready = { $file } será el icono al guardar.
icon-unreadable = { $file } no es una imagen que este navegador pueda leer. Elige otra.
icon-too-large = { $file } supera los { $most } KiB. Elige un SVG más pequeño o un PNG.
technology-add = Añadir tecnología
technology-remove = Quitar
technology-added = añadida
technology-removed = quitada
command-in = { $command }, en { $folder }
command-none = Sin comando

## Who counts as the owner

owner-title = Quién cuenta como tú
owner-about = Los correos, nombres y cuentas de git que hacen tuyo un proyecto. Hangar los deduce de tus commits, salvo que indiques otra cosa.
owner-none = Aún no se ha deducido ni indicado nada.
identity-email = Correo
identity-account = Cuenta
identity-kind = Tipo
identity-new = Otra identidad tuya
identity-inferred = por deducción
identity-claimed = indicaste que eres tú
identity-disowned = indicaste que no eres tú
identity-claim = Soy yo
identity-disown = No soy yo
