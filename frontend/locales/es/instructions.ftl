## A project's instruction files

instructions-tab = Instrucciones
instructions-title = Archivos de instrucciones
instructions-about = Lo que AGENTS.md y CLAUDE.md dicen a los agentes, contrastado con el proyecto. Su texto no sale del equipo.
instructions-check = Revisar
instructions-unchecked = «Revisar» hace que cada equipo lea los archivos. No cambia nada.
instructions-checked = revisada { $when }
instructions-other-checkouts =
    { $count ->
        [one] { $count } copia más
       *[other] { $count } copias más
    }
instructions-none = No hay AGENTS.md ni CLAUDE.md.
instructions-link = enlace a { $file }
instructions-weight =
    { $count ->
        [one] ≈ { $count } token
       *[other] ≈ { $count } tokens
    }
instructions-weight-about = Caracteres divididos entre 4
instructions-findings = Hallazgos
instructions-sound = No se encontró ningún error.
instructions-claims =
    { $count ->
        [one] Se comprobó { $count } ruta, script, versión o variable.
       *[other] Se comprobaron { $count } rutas, scripts, versiones y variables.
    }
instructions-inherited = Heredados
instructions-inherited-about = Están fuera del proyecto y los agentes también pueden leerlos. No se revisan.
instructions-edits = Últimos cambios
instructions-no-history = No hay historial que leer.
instructions-no-edits = No consta ningún commit que los haya cambiado.
task-instructions = Revisar los archivos de instrucciones
block-current = Bloque al día
block-stale = Bloque desactualizado
block-broken = Bloque roto
block-unknown = Bloque sin comparar
claim-path = Ruta inexistente
claim-path-hint = No está en el proyecto. Corrige la ruta o quítala.
claim-script = Script inexistente
claim-script-hint = El proyecto no tiene ningún script con este nombre.
claim-version = Versión incorrecta
claim-version-hint = El proyecto tiene varias versiones y ninguna es esta.
claim-variable = Variable inexistente
claim-variable-hint = No aparece en ningún archivo de ejemplo ni en el código.
claim-block-hint = Repón el otro marcador o quita este.
claim-other = Hallazgo

## Changing them

instructions-fix = Corregir hallazgos
instructions-init = Preparar para agentes
instructions-sync = Actualizar el bloque
instructions-effect = Solo cambia lo que se muestra y no se hace ningún commit.
instructions-preview = Vista previa
instructions-write = Escribir en { $machine }
instructions-refused = Todavía no se puede hacer.
instructions-new-file = Archivo nuevo
instructions-line = Línea { $line }
instructions-dropped =
    { $count ->
        [one] Se quita { $count } línea del bloque actual.
       *[other] Se quitan { $count } líneas del bloque actual.
    }
instructions-written = Se escribió en { $files }.
