## A project's sessions

sessions-empty = Aún no hay sesiones
sessions-not-read = Hangar no lee el historial de ningún agente en este proyecto. Permítelo y cada sesión aparecerá aquí.
sessions-awaited = Inicia un agente en este proyecto, en un equipo con el servicio en marcha, y su sesión aparecerá aquí.
sessions-see-setup = Elegir qué se puede leer
session-about = Esto es todo lo que Hangar guarda de la sesión. Su texto nunca salió del equipo.
agent-version = versión { $version }
agent-version-unknown = versión desconocida
tally-none = Sin actividad registrada
tally-reads =
    { $count ->
        [one] { $count } lectura
       *[other] { $count } lecturas
    }
tally-edits =
    { $count ->
        [one] { $count } edición
       *[other] { $count } ediciones
    }
tally-commands =
    { $count ->
        [one] { $count } comando
       *[other] { $count } comandos
    }
tally-passed =
    { $count ->
        [one] { $count } tanda de pruebas superada
       *[other] { $count } tandas de pruebas superadas
    }
tally-failed =
    { $count ->
        [one] { $count } tanda de pruebas fallida
       *[other] { $count } tandas de pruebas fallidas
    }
tally-failures =
    { $count ->
        [one] { $count } fallo de herramienta
       *[other] { $count } fallos de herramienta
    }
tally-gaps =
    { $count ->
        [one] { $count } registro demasiado largo
       *[other] { $count } registros demasiado largos
    }

## What happened in one

did-read = Leyó
did-search = Buscó
did-create = Creó
did-edit = Editó
did-outside = Algo fuera del proyecto
did-tests-pass = Las pruebas pasaron
did-tests-fail = Las pruebas fallaron
did-tests-end = Las pruebas terminaron sin resultado conocido
did-fail = Falló una herramienta
did-interrupt = Se interrumpió una herramienta
did-commit = Hizo un commit
did-receive = Recibió la memoria de Hangar
did-gap = Un registro de { $size } era demasiado largo para leerlo
tests-passed =
    { $count ->
        [one] { $count } superada
       *[other] { $count } superadas
    }
tests-failed =
    { $count ->
        [one] { $count } fallida
       *[other] { $count } fallidas
    }
tests-skipped =
    { $count ->
        [one] { $count } omitida
       *[other] { $count } omitidas
    }
ran-build = Compiló
ran-test = Ejecutó pruebas
ran-lint = Ejecutó un linter
ran-typecheck = Comprobó los tipos
ran-install = Instaló paquetes
ran-git = Ejecutó git
ran-program = Ejecutó un programa
ran-format = Formateó el código
ran-other = Ejecutó un comando
stage-start = Empezó la sesión
stage-resume = Se reanudó la sesión
stage-compact = Se compactó la sesión
stage-end = Terminó la sesión
stage-subagent-start = Empezó un subagente
stage-subagent-stop = Terminó un subagente
