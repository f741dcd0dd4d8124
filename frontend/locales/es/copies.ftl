## Copies of one project

copies-title = Duplicados
copies-about = Carpetas de un mismo equipo que contienen el mismo proyecto. Hangar no borra nada.
copies =
    { $count ->
        [one] { $count } duplicado
       *[other] { $count } duplicados
    }
copies-families = Proyectos duplicados
copies-redundant = Código redundante
copies-none = No se encontraron duplicados
copies-none-hint = Cuando un análisis encuentre dos carpetas con el mismo historial, remoto o dependencias, aparecerán aquí con la principal marcada.
copies-no-match-hint = Ningún duplicado cumple estos filtros.
copies-of-live =
    { $count ->
        [one] Esta es la carpeta principal. Tiene { $count } duplicado.
       *[other] Esta es la carpeta principal. Tiene { $count } duplicados.
    }
copies-compare = Ver los duplicados
copy-mark = Duplicado
copy-of = Es un duplicado de
copy-same-history = Mismo historial
copy-same-remote = Mismo remoto
copy-same-dependencies = Mismo nombre, dependencias parecidas
copy-same-names = Mismos nombres
copy-age-unknown = antigüedad desconocida
copy-level = menos de un día de diferencia
copy-behind =
    { $days ->
        [one] { $days } día de retraso
       *[other] { $days } días de retraso
    }
copy-newer =
    { $days ->
        [one] { $days } día más reciente
       *[other] { $days } días más reciente
    }
copy-size = { $size } de código
copy-unbacked = Tiene trabajo sin respaldo
