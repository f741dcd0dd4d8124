## Disk

disk-title = Disco
disk-about = Lo que ocupa cada copia de trabajo, y cuánto de ello puede regenerar una herramienta.
disk-measure = Medir
disk-none = Aún sin medir
disk-none-hint = «Medir» hace que cada equipo sume sus copias de trabajo. No cambia nada.
disk-total = En disco
disk-regenerable = Regenerable
disk-git = Git
disk-rest = Otros archivos
disk-measured-checkouts = Copias medidas
disk-unmeasured =
    { $count ->
        [one] { $count } copia de trabajo está sin medir y no cuenta en estas cifras.
       *[other] { $count } copias de trabajo están sin medir y no cuentan en estas cifras.
    }
disk-measured = medida { $when }
disk-folders =
    { $count ->
        [one] { $count } carpeta regenerable
       *[other] { $count } carpetas regenerables
    }
disk-restore = Se regenera con
disk-restore-unknown = No se conoce su comando
disk-ignored = git lo ignora
worktrees-title = Worktrees
worktrees =
    { $count ->
        [one] { $count } worktree
       *[other] { $count } worktrees
    }
worktrees-unbacked = { $count } con trabajo sin respaldo
worktree-safe = Nada sin respaldo
worktree-gone = Su carpeta ya no existe

## Cleaning

clean = Limpiar
clean-question = ¿Limpiar { $project } en { $machine }?
clean-effect = Las carpetas marcadas se borran definitivamente. Antes, el equipo vuelve a comprobar cada una y conserva las que ya no sean regenerables.
clean-caution = Una carpeta que está aquí solo porque git la ignora puede contener más de lo que generó una compilación, como una versión publicada o una clave de firma.
clean-verb = Borrar { $size }
clean-will-wait = { $machine } está desconectado, así que la limpieza lo esperará.
clean-freed =
    { $count ->
        [one] Espacio liberado: { $size }, { $count } carpeta borrada.
       *[other] Espacio liberado: { $size }, { $count } carpetas borradas.
    }
clean-kept =
    { $count ->
        [one] Se conservó { $count } carpeta:
       *[other] Se conservaron { $count } carpetas:
    }

## Unused assets

assets-title = Recursos sin usar
assets-about = Imágenes, sonidos, fuentes y similares que el código no nombra. Compruébalos antes de borrarlos: Hangar no borra ninguno.
assets-check = Revisar
assets-none-hint = «Revisar» hace que cada equipo busque los nombres de sus recursos en el código. No cambia nada.
assets-unused = Archivos sin usar
assets-size = En disco
assets-checked-checkouts = Copias revisadas
assets-checked = revisada { $when }
assets-tally =
    { $count ->
        [one] Sin usar: { $unused } de { $count } recurso
       *[other] Sin usar: { $unused } de { $count } recursos
    }
assets-no-assets = No hay recursos que revisar
assets-quiet =
    { $count ->
        [one] { $count } copia de trabajo donde no se encontró ninguno
       *[other] { $count } copias de trabajo donde no se encontró ninguno
    }
assets-exempt =
    { $count ->
        [one] { $count } carpeta exenta
       *[other] { $count } carpetas exentas
    }
assets-exempt-why = El código nombra estos archivos con un patrón o carga la carpeta entera, así que todos cuentan como usados.
asset-image = Imagen
asset-audio = Audio
asset-video = Vídeo
asset-font = Fuente
asset-animation = Animación
asset-model = Modelo 3D
asset-other = Otro
