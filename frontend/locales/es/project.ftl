## A project's page

tabs-label = Proyecto
tab-overview = Resumen
tab-activity = Actividad
description-from = Tomada de { $file }
touched = Modificado { $when }
open-remote = Abrir remoto
languages-title = Lenguajes
languages-other = Otros
languages-none = No se reconoció código fuente.
languages-unknown = Se desconocen: no se pudieron listar los archivos.
problems-title = Problemas
problems-note = Lo que no se pudo leer se muestra como desconocido.

## Activity

weeks-title = Commits por semana
weeks-busiest = semana más activa: { $count }
weeks-no-git = Esta carpeta no tiene repositorio, así que no tiene historial.
weeks-no-commits = El repositorio aún no tiene commits.
weeks-unknown = Se desconoce: no se leyó el historial.
commits-in-weeks =
    { $count ->
        [one] { $count } commit en las últimas { $weeks } semanas
       *[other] { $count } commits en las últimas { $weeks } semanas
    }
week-commits =
    { $count ->
        [one] Semana del { $date }: { $count } commit
       *[other] Semana del { $date }: { $count } commits
    }
shallow-note = Es un clon superficial: las cifras solo abarcan el historial descargado.
see-activity = Ver toda la actividad
commits-title = Commits recientes
agents-title = Commits por agente
agents-share =
    { $total ->
        [one] Los agentes hicieron el { $share } de { $total } commit
       *[other] Los agentes hicieron el { $share } de { $total } commits
    }
agents-none =
    { $total ->
        [one] Ningún agente firmó su único commit.
       *[other] Ningún agente firmó ninguno de sus { $total } commits.
    }
agents-unsigned = Sin firma
agents-unsigned-note = A un agente se le reconoce por su firma o por su historial. Sin firma no significa humano: puede no dejar rastro.
commit-credited = { $agent }, según su historial
commit-credited-about = No lleva firma, pero el historial del agente muestra que lo hizo él.
authors-title = Autores
authors-note = Hasta 50 autores, de los últimos 2000 commits.
history-title = Historial de análisis
history-scan = Análisis
history-unpushed = Sin subir
history-uncommitted = Sin confirmar
history-untracked = Sin seguimiento
history-note = Solo figuran los análisis que encontraron cambios. En el catálogo desde el { $date }.

## Repository

repository-title = Repositorio
fact-remote = Remoto
fact-no-remote = Ninguno
fact-branch = Rama
fact-upstream = Rama remota
fact-inner-path = Carpeta interna
fact-commits = Commits
fact-first-commit = Primer commit
fact-last-commit = Último commit
fact-stashes = Stashes
fact-email = Correo de autor
detached-at = HEAD desacoplado en { $commit }
upstream-level = al día, según el último fetch
upstream-distance = { $ahead } por delante, { $behind } por detrás

## Checkouts

checkouts-title = Copias de trabajo
checkout-live = Principal
checkout-live-note = Esta página muestra los datos de esta copia.
checkout-missing = No encontrada
checkout-missing-since = No aparece desde el { $date }. Estos son sus últimos datos conocidos.
checkout-worktree = Worktree
checkout-worktree-of = Un worktree de { $path }
checkout-shallow = Superficial
checkout-git-skipped = Git sin leer
