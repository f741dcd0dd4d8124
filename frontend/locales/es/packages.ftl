## The Packages screen

packages-about = Quién usa qué, y en qué versiones.
packages-none = Ningún proyecto tiene paquetes todavía
packages-no-match-hint = Prueba con menos letras o menos filtros.
packages-only-checked = Un paquete sin revisar no puede aparecer aquí.
projects =
    { $count ->
        [one] { $count } proyecto
       *[other] { $count } proyectos
    }
package-direct-in = directa en { $count }
package-runtime = ejecución
package-deprecated = obsoleto
package-yanked = retirada
package-vulnerable = vulnerable
filter-outdated = Desactualizadas
filter-vulnerable = Vulnerables
sort-projects = Más proyectos
sort-versions = Más versiones

## Latest versions

latest = última
latest-checked = El registro respondió { $when }.
latest-absent = no está en el registro
latest-not-checked = última sin revisar
latest-private = quizá privado: no se consulta
latest-not-from-registry = no viene de un registro
gap-current = al día
gap-prerelease = preliminar
gap-patch = parche
gap-minor = menor
gap-major = mayor
outdated =
    { $count ->
        [one] { $count } desactualizada
       *[other] { $count } desactualizadas
    }
outdated-major = { $count } por una versión mayor

## A project’s packages as a whole

standing-title = Mantenimiento
standing-outdated-about = directas, sin las de desarrollo
standing-not-compared = sin comparar
standing-not-checked = sin revisar
standing-so-far = ninguno por ahora
standing-none = ninguno conocido
finding-not-compared = ninguna versión comparada con la última
finding-current =
    { $count ->
        [one] su dependencia directa está en la última versión
       *[other] las { $count } dependencias directas están en la última versión
    }
finding-behind = { $count } de { $total } con retraso
finding-no-versions = ninguna versión exacta de ejecución que revisar
finding-clear =
    { $count ->
        [one] ninguno pendiente en su única versión de ejecución
       *[other] ninguno pendiente en sus { $count } versiones de ejecución
    }

## Look-ups

lookups-title = Consultas
lookups-about = Del servidor solo salen el ecosistema, el nombre y la versión de los paquetes públicos. Cada respuesta vale un día.
lookups-running = Revisando…
lookups-checked = Revisado { $when }
lookups-partly = Revisado en parte { $when }
lookups-sources = Fuentes
lookups-check = Revisar ahora
lookups-kept = Se conservaron las respuestas de hace menos de un día.
lookups-force = Volver a consultarlo todo
lookups-oldest = Respuesta más antigua: { $when }
lookups-last = Última pasada: { $when }
lookups-next = Próxima pasada: { $when }
lookups-failed =
    { $count ->
        [one] Falló { $count } consulta
       *[other] Fallaron { $count } consultas
    }; se conservan las respuestas anteriores.
lookup-offline = Sin consultar, porque el servidor se ejecuta con HANGAR_OFFLINE. Inícialo sin esa variable para revisar.
lookup-unreachable = Sin conexión. Comprueba la red, el proxy y los certificados del servidor.
lookup-timed-out = Sin respuesta a tiempo. Inténtalo más tarde.
lookup-rate-limited = Demasiadas peticiones por ahora. Inténtalo más tarde.
lookup-server-error = El servicio tiene una avería. Inténtalo más tarde.
lookup-refused = Se rechazó la petición. Comprueba la dirección y sus credenciales, si las lleva.
lookup-too-large = La respuesta era demasiado grande para leerla.
lookup-bad-reply = La respuesta no tenía el formato esperado. Comprueba la dirección y el proxy, si lo hay.
packages-sbom = Descargar la lista de componentes (CycloneDX)
