## The Projects screen

catalog-title = Proyectos
catalog-search = Buscar proyectos
catalog-search-hint = Nombre, tecnología o carpeta
catalog-matches =
    { $count ->
        [one] { $count } proyecto
       *[other] { $count } proyectos
    }
catalog-no-match = Ningún proyecto coincide
catalog-no-match-hint = Prueba con menos palabras o quita algún filtro.
catalog-clear = Mostrar todo
catalog-empty = Aún no hay proyectos
catalog-empty-elsewhere = ¿Tu código está en otro equipo? Añádelo
catalog-empty-hint = Analiza la carpeta que contiene tu código. Los proyectos aparecerán aquí en cuanto termine.

## Totals

summary-states = Actividad
summary-active =
    { $count ->
        [one] activo en los últimos 60 días
       *[other] activos en los últimos 60 días
    }
summary-unbacked-title = Trabajo sin respaldo
summary-unbacked =
    { $count ->
        [one] proyecto tiene trabajo que no está en ningún remoto
       *[other] proyectos tienen trabajo que no está en ningún remoto
    }
summary-see-risks = Ver qué está en riesgo
summary-agents = Hechos por agentes
summary-agent-commits =
    { $total ->
        [one] de { $total } commit
       *[other] de { $total } commits
    }
summary-no-commits = No se ha leído ningún commit.
summary-languages = Proyectos por lenguaje

## Filters, order and layout

filters = Filtros
filter-all = Todo
filter-attention = Requiere atención
filter-favourites = Favoritos
filter-language = Lenguaje
filter-any-language = Cualquier lenguaje
filter-agent = Agente
filter-any-agent = Cualquier agente
filter-machine = Equipo
filter-any-machine = Cualquier equipo
sort = Orden
sort-relevance = Más relevantes
sort-recent = Más recientes
sort-name = Nombre
sort-risk = Mayor riesgo
sort-commits = Más commits
layout = Vista
layout-grid = Cuadrícula
layout-list = Lista

## States

state-active = Activo
state-paused = En pausa
state-dormant = Inactivo
state-no-git = Sin git
state-no-commits = Sin commits
state-unknown = Historial desconocido

## Cards

no-description = Sin descripción
card-missing = Carpeta no encontrada
card-problems =
    { $count ->
        [one] { $count } problema encontrado
       *[other] { $count } problemas encontrados
    }
card-agent =
    { $count ->
        [one] { $agent } hizo { $count } commit
       *[other] { $agent } hizo { $count } commits
    }
preview = Vista previa
preview-open = Abrir proyecto

## More filters and marks

filters-more = Más filtros
filter-owner = Dueño
filter-any-owner = Cualquier dueño
filter-mine = Míos
filter-not-mine = Ajenos
filter-category = Categoría
filter-any-category = Cualquier categoría
filter-technology = Tecnología
filter-any-technology = Cualquier tecnología
filter-copies = Mostrar duplicados
sort-health = Peor salud
category-web = Web
category-mobile = Móvil
category-backend = Backend
category-tools = Herramientas
category-ai = IA
category-other = Otros
card-foreign = Ajeno

## The daily brief

brief-since = Desde el { $when }
brief-quiet = Sin commits ni proyectos nuevos
brief-commits-at-least =
    { $count ->
        [one] al menos { $count } commit
       *[other] al menos { $count } commits
    }
brief-joined-total =
    { $count ->
        [one] { $count } proyecto nuevo
       *[other] { $count } proyectos nuevos
    }
brief-joined = nuevo, en { $machine }
brief-joined-title = Nuevos en el catálogo
brief-all = Ver todo
