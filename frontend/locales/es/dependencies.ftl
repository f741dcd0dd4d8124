## The Dependencies tab

tab-dependencies = Dependencias
dependencies-none = No se leyó ningún manifiesto
dependencies-none-hint = Las dependencias salen de archivos como package.json, Cargo.toml y pyproject.toml.
manifests-title = Manifiestos
lock-read = Con bloqueo
lock-absent = Sin bloqueo
lock-unreadable = Bloqueo ilegible
lock-not-needed = No necesita bloqueo
lock-alert = No se pudo leer un archivo de bloqueo
lock-alert-note = Se desconocen sus paquetes transitivos y sus versiones fijadas. Repáralo y vuelve a analizar.
packages-title = Paquetes
packages =
    { $count ->
        [0] Ningún paquete que mostrar
        [one] { $count } paquete
       *[other] { $count } paquetes
    }
packages-search = Buscar paquetes
packages-direct = Directas
packages-transitive = Transitivas
packages-use = Uso
packages-any-use = Cualquier uso
packages-dev = Solo desarrollo
packages-not-dev = Sin desarrollo
packages-ecosystem = Ecosistema
packages-any-ecosystem = Cualquier ecosistema
package-direct = directa
package-transitive = transitiva
package-dev = desarrollo
package-path = carpeta local
package-workspace = workspace
package-unpinned = sin fijar
