## Retirar y purgar

forget-title = Retirar o purgar
forget-button = Retirar o purgar…
forget-label = Retirar o purgar «{ $name }»
forget-confirm = { $verb } para siempre
forget-versions = También sus versiones anteriores y posteriores
forget-nothing = No queda nada a lo que hacérselo.
forget-covers = Abarca
forget-retains = Queda como está
forget-beyond = Fuera del alcance de Hangar
forget-project = Olvidar la memoria de este proyecto
forget-project-about = Sus notas, decisiones, compromisos, tareas, diario y sesiones. El proyecto sigue en el catálogo. Antes verás una vista previa.
forget-project-name = Toda la memoria de { $project }
forget-source = Olvidar lo leído…
forget-source-label = Olvidar lo leído de { $agent }
forget-source-name = Todo lo leído de los historiales de { $agent }
withdraw = Retirar
withdraw-effect = No vuelve a llegar a ningún agente ni exportación. Su texto sigue en la base de datos. No se puede deshacer.
purge = Purgar
purge-effect = No vuelve a llegar a ningún agente ni exportación, y su texto se borra de la base de datos. No se puede deshacer.
text-purged = Su texto se purgó.
item-entry = Entrada del diario
item-task = Tarea
item-session = Sesión
retained-version = Es otra versión.
retained-same-words = Tiene las mismas palabras, y se escribió por separado.
retained-all-projects = Ahora vale para todos tus proyectos.
retained-other = Otra cosa depende de ello.
beyond-delivered =
    { $count ->
        [one] Se entregó una vez a un agente, y puede seguir en su contexto y su historial.
       *[other] Se entregó { $count } veces a los agentes, y puede seguir en sus contextos e historiales.
    }
beyond-transcripts =
    { $count ->
        [one] { $count } sesión sigue en los archivos de historial de su agente.
       *[other] { $count } sesiones siguen en los archivos de historial de sus agentes.
    }
beyond-backups =
    { $count ->
        [one] { $count } copia de seguridad anterior del servidor aún contiene el texto. Al restaurarla se vuelve a purgar; para deshacerte del texto, elimínala.
       *[other] { $count } copias de seguridad anteriores del servidor aún contienen el texto. Al restaurar una se vuelve a purgar; para deshacerte del texto, elimínalas.
    }
beyond-files = Las copias de seguridad o exportaciones anteriores que guardes en otro sitio aún contienen el texto.
beyond-machines = Puede haber una copia sin conexión en { $machines }. Se borra en el próximo contacto con el servidor.

## Cuántos de cada cosa

count-notes =
    { $count ->
        [one] { $count } nota
       *[other] { $count } notas
    }
count-decisions =
    { $count ->
        [one] { $count } decisión
       *[other] { $count } decisiones
    }
count-commitments =
    { $count ->
        [one] { $count } compromiso
       *[other] { $count } compromisos
    }
count-entries =
    { $count ->
        [one] { $count } entrada del diario
       *[other] { $count } entradas del diario
    }
count-tasks =
    { $count ->
        [one] { $count } tarea
       *[other] { $count } tareas
    }
count-sessions =
    { $count ->
        [one] { $count } sesión
       *[other] { $count } sesiones
    }
count-facts =
    { $count ->
        [one] { $count } dato de una sesión
       *[other] { $count } datos de sesiones
    }
count-checks =
    { $count ->
        [one] { $count } comprobación
       *[other] { $count } comprobaciones
    }
count-incidents =
    { $count ->
        [one] { $count } incidencia
       *[other] { $count } incidencias
    }
count-deliveries =
    { $count ->
        [one] { $count } entrega guardada
       *[other] { $count } entregas guardadas
    }
count-deletions =
    { $count ->
        [one] { $count } borrado
       *[other] { $count } borrados
    }

## Comprobantes

deletions-title = Borrados
deletions-see = Ver todos los borrados
deletions-none = No se ha retirado ni purgado nada
deletions-none-about = Cada retirada y cada purga deja aquí un comprobante, sin el texto.
deletion-withdrew = Retirado: { $things }
deletion-purged = Purgado: { $things }
deletion-of-nothing = nada que estuviera aquí
deletion-versions = { $id } y sus otras versiones
deletion-purge = Purgar…
deletion-replayed = Rehecho tras una restauración o una caída

## Cuarentena

quarantine-title = Cuarentena
quarantine-banner = La memoria está en cuarentena: los agentes no reciben nada de ella.
quarantine-see = Ver por qué y cómo salir
quarantine-none = La memoria no está en cuarentena
quarantine-none-about = Los agentes reciben su memoria con normalidad.
quarantine-effect = Los agentes no reciben memoria. Las exportaciones, las comprobaciones y la lectura de historiales están en pausa. Las propuestas siguen llegando.
quarantine-why = Hangar anota cada retirada y cada purga en un archivo fuera de la base de datos, el registro de borrados, para que una copia antigua no las recupere. Sin un registro en buen estado, no puede saber si esta memoria contiene algo que borraste.
quarantine-cause = Causa
quarantine-since = Empezó
quarantine-known = Constan aquí
quarantine-missing = El registro no está, como ocurre en un equipo nuevo.
quarantine-corrupt = Una línea del registro está dañada, o se ha quitado.
quarantine-foreign = El registro es de otro catálogo.
quarantine-lagging = El registro es anterior a la base de datos, y le falta un borrado.
quarantine-unreadable = El registro no se puede leer.
quarantine-ask-operator = Solo un operador puede terminar la cuarentena.
quarantine-put-back = Si tienes el registro, devuélvelo a su sitio
quarantine-put-back-about = Es la vía segura. Copia el registro más reciente, desde el equipo anterior o desde donde lo guardes, a este archivo del servidor:
quarantine-no-folder = El servidor no tiene una carpeta en la que guardar el registro. Inícialo con una y pon ahí el registro.
quarantine-now = Al mirar por última vez: { $fault }
quarantine-look-again = Volver a mirar
quarantine-accept = Si se ha perdido, sigue sin él
quarantine-accept-about = Los borrados que constan en la base de datos se mantienen. Lo que retiraras o purgaras después de hacerse la copia de esta base de datos se desconoce, y puede volver a llegar a los agentes.
quarantine-accept-button = Seguir sin él…
quarantine-accept-question = ¿Seguir sin el registro?
quarantine-accept-effect = Los agentes vuelven a recibir esta memoria de inmediato. Después, busca lo que hubieras borrado y haya vuelto, y púrgalo de nuevo.
quarantine-accept-verb = Seguir sin él
quarantine-sound = El registro ya está en buen estado
quarantine-sound-about = Hangar rehará los borrados que le falten a la base de datos y volverá a dar la memoria a los agentes. No queda nada sin saber.
quarantine-end = Terminar la cuarentena
