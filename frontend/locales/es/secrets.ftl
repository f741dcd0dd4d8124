## Keys that were committed

secrets-title = Secretos
secrets-about = Claves que se confirmaron en git. Los archivos se revisan cuando cambia un proyecto, y el historial cuando lo pides.
project-secrets-about = Claves en sus archivos o en su historial.
secrets-check-files = Revisar archivos
secrets-check-history = Revisar historial
secrets-findings = Hallazgos
secrets-files-checked = Copias revisadas
secrets-history-checked = Historiales revisados
secrets-stale =
    { $count ->
        [one] { $count } copia de trabajo ha cambiado desde su revisión.
       *[other] { $count } copias de trabajo han cambiado desde su revisión.
    }
secrets-files-incomplete =
    { $count ->
        [one] Los archivos de { $count } copia de trabajo solo se pudieron leer en parte.
       *[other] Los archivos de { $count } copias de trabajo solo se pudieron leer en parte.
    }
secrets-history-incomplete =
    { $count ->
        [one] { $count } historial solo se pudo leer en parte, como ocurre con un clon superficial.
       *[other] { $count } historiales solo se pudieron leer en parte, como ocurre con un clon superficial.
    }
secrets-without-history =
    { $count ->
        [one] { $count } copia de trabajo no tiene git y, por tanto, tampoco historial.
       *[other] { $count } copias de trabajo no tienen git y, por tanto, tampoco historial.
    }
secrets-no-history = No hay historial que revisar
secrets-no-history-hint = Una carpeta sin git solo tiene los archivos actuales.
secrets-rotate = Primero, cambia la clave.
secrets-rotate-why = Revócala en su proveedor y crea otra. Aunque la borres del archivo, sigue en el historial y en cada clon.
secrets-in-files = En archivos
secrets-in-history = En el historial
secrets-dismissed = Descartados
secrets-vanished = Descartados que ya no aparecen en ninguna copia de trabajo
secrets-none = No se encontraron claves
secrets-none-hint = Hangar busca los formatos de clave de proveedores conocidos, así que una contraseña corriente puede pasar inadvertida.
secrets-none-in-files = No se encontraron claves en los archivos actuales
secrets-none-so-far = Ninguna en lo revisado
secrets-none-so-far-hint = No se ha revisado todo, así que puede haber claves en el resto.
secrets-none-dismissed = No hay hallazgos descartados
secrets-none-dismissed-hint = Descarta un hallazgo cuando su clave esté revocada, o si nunca fue una clave.
secrets-files-hint = «Revisar archivos» lee los archivos con seguimiento de cada copia de trabajo.
secrets-history-hint = Una clave borrada sigue en el historial. «Revisar historial» lee todos los commits.
severity-critical = Crítica
severity-high = Alta
severity-medium = Media
secret-in-files = en los archivos actuales
secret-committed = confirmada { $when }
secret-found = detectada { $when }
secret-pushed = subida
secret-not-pushed = sin subir
secret-pushed-unknown = quizá se subió
secret-dismiss = Descartar
secret-dismiss-question = ¿Descartar esta clave?
secret-dismiss-effect = Dejará de señalarse en todos los proyectos y commits. Puedes deshacerlo en Descartados.
secret-reason = Motivo
secret-reason-hint = Por ejemplo: revocada hoy
secret-dismissed = Descartada { $when }:
secret-undo = Deshacer
