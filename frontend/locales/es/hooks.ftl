## Agents' hooks

hooks-tab = Hooks
hooks-title = Qué está verificado de cada agente
hooks-about = Los hooks dan tus notas al agente al empezar una sesión, sin que las pida. Se instalan una vez por equipo, para todos sus proyectos.
hooks-no-machine = Aún no se ha unido ningún equipo. Añade uno en Equipos.
hooks-no-agent = Este equipo no ha informado de ningún agente.
hooks-none-found = No se encontró ningún agente allí.
hooks-install = Instalar
hooks-remove = Quitar
hooks-install-for = Instalar los hooks de { $agent }
hooks-remove-for = Quitar los hooks de { $agent }
hooks-install-all = Instalar todos los hooks
hooks-remove-all = Quitar todos los hooks
hook-installed = Instalado
hook-not-installed = Sin instalar
hook-broken = Dañado
hook-awaiting-trust = Falta tu visto bueno
hook-disabled = Desactivado
hook-blocked = Bloqueado
hook-unreported = Sin datos
hook-trust-about = { $agent } omite estos hooks hasta que confíes en ellos. Ábrelo en ese equipo y escribe /hooks.
hook-broken-about = Faltan algunos, o inician un programa que ya no está. Vuelve a instalarlos.
hook-disabled-about = La configuración del agente desactiva los hooks. Actívalos en ella.
hook-blocked-about = Hangar no puede cambiar su configuración. Corrígela en ese equipo y luego instala.
hook-misses =
    { $count ->
        [one] Un hook se quedó sin respuesta { $count } vez en los últimos siete días, { $when }.
       *[other] Un hook se quedó sin respuesta { $count } veces en los últimos siete días, la última { $when }.
    }
verified-installed = Hooks
verified-calling = Llamada vista
verified-arrival = Llegada verificada
verified-not-yet = Todavía no
verified-impossible = No se puede verificar
verified-unchecked = Sin comprobar

## Git's hook

commit-hook-title = Reanalizar tras cada commit
commit-hook-about = Con el hook post-commit de git, Hangar vuelve a leer la copia de trabajo en cuanto haces un commit. El hook de otro programa no se toca.
commit-hook-install = Instalar el hook post-commit
commit-hook-remove = Quitar el hook post-commit
