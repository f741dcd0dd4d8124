## The Advisories screen

advisories-title = Avisos de seguridad
advisories-about = Vulnerabilidades conocidas de tus paquetes, las más urgentes primero.
advisories-search = Buscar avisos
advisories-search-hint = Paquete, o un id o CVE completo
advisories =
    { $count ->
        [one] { $count } aviso
       *[other] { $count } avisos
    }
advisories-serious = { $count } de gravedad alta o crítica
advisories-checked = revisado { $when }
advisories-not-checked = avisos sin revisar
advisories-none-known = sin avisos
advisories-set-aside =
    { $count ->
        [one] { $count } apartado
       *[other] { $count } apartados
    }
advisories-see-set-aside =
    { $count ->
        [one] Ver { $count } descartado o pospuesto
       *[other] Ver { $count } descartados o pospuestos
    }
advisories-see-ranked = Verlos por urgencia
advisories-alert =
    { $count ->
        [one] { $count } aviso de gravedad alta o crítica afecta a sus paquetes de ejecución.
       *[other] { $count } avisos de gravedad alta o crítica afectan a sus paquetes de ejecución.
    }
advisories-alert-see = Ver cuáles
advisories-nothing = Nada que revisar
advisories-nothing-hint = Los avisos se consultan para versiones exactas de paquetes públicos, que salen de un archivo de bloqueo.
advisories-not-checked-hint = OSV no ha respondido por ninguna versión, así que puede haber avisos.
advisories-so-far = Ninguno en lo revisado
advisories-so-far-hint = No se han revisado todas las versiones, así que puede haber avisos en el resto.
advisories-all-set-aside = No hay avisos pendientes
advisories-all-set-aside-hint = Todos los encontrados están descartados o pospuestos.
advisories-none = No hay avisos conocidos
advisories-none-hint = OSV no recoge ninguno para las versiones revisadas.
coverage-checked =
    { $total ->
        [one] { $count } de { $total } versión revisada
       *[other] { $count } de { $total } versiones revisadas
    }
coverage-unpinned = { $count } sin fijar ni revisar
coverage-private =
    { $count ->
        [one] { $count } privado, sin revisar
       *[other] { $count } privados, sin revisar
    }
triage-found = Encontrados
triage-in-projects =
    { $count ->
        [one] aviso
       *[other] avisos
    } en { $projects ->
        [one] { $projects } proyecto
       *[other] { $projects } proyectos
    }
triage-urgent = Lo primero
triage-see-urgent =
    { $count ->
        [one] { $count } paquete grave, de ejecución y en un proyecto activo
       *[other] { $count } paquetes graves, de ejecución y en proyectos activos
    }
triage-calm = No hay nada de gravedad alta o crítica en los paquetes de ejecución de un proyecto activo.
triage-calm-so-far = En lo revisado, no hay nada de gravedad alta o crítica en los paquetes de ejecución de un proyecto activo.
triage-upgrade = La actualización que más resuelve
triage-clears =
    Resuelve { $count ->
        [one] { $count } hallazgo
       *[other] { $count } hallazgos
    } en { $projects ->
        [one] { $projects } proyecto.
       *[other] { $projects } proyectos.
    }
triage-see-upgrade = Ver dónde
filter-dismissed = Descartados y pospuestos
filter-severity = Gravedad
filter-any-severity = Cualquier gravedad
filter-high-up = Alta o peor
filter-medium-up = Media o peor
filter-depth = Directas o transitivas
filter-any-depth = Cualquier nivel
filter-any-activity = Cualquier actividad
filter-active = Proyectos activos
filter-inactive = Proyectos inactivos
sort-urgency = Más urgentes
sort-clears = Resuelve más

## One advisory

severity-low = Baja
severity-unrated = Sin valorar
advisory-no-summary = Sin resumen
advisory-fixed = corregido en { $version }
advisory-unfixed = aún sin corregir
upgrade-clears = Actualizar a { $version } resuelve { $count } de { $total }
upgrades-clear = Actualizar { $versions } versiones resuelve { $count } de { $total }
upgrade-none = No se conoce actualización que ayude

## Dismissing and snoozing

snooze = Posponer
snooze-length = Durante cuánto tiempo
snoozed-until = Pospuesto hasta el { $date }
days =
    { $count ->
        [one] { $count } día
       *[other] { $count } días
    }
advisory-dismiss = Descartar
advisory-dismiss-question = ¿Descartar { $id }?
advisory-dismiss-effect = Sale de las listas, la salud y las notificaciones hasta que lo deshagas.
advisory-snooze-question = ¿Posponer { $id }?
advisory-snooze-effect = Sale de las listas, la salud y las notificaciones, y vuelve por sí solo.
dismissal-reason = Motivo
dismissal-reason-optional = Motivo (opcional)
dismissal-reason-hint = Por ejemplo: esa función no se usa
dismissal-scope = Dónde
dismissal-everywhere = En todos los proyectos
dismissal-only-in = Solo en { $project }
dismissal-made = Descartado { $when }
dismissal-idle = ya no lo tiene ningún proyecto de la lista
dismissal-undo = Deshacer
dismissed-none = Nada descartado ni pospuesto
dismissed-none-hint = Descarta un aviso que no te afecte, o pospón uno que pueda esperar.
