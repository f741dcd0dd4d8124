bridge-title = Puente
bridge-about = Cinco pasos desde un catálogo vacío hasta agentes que recuerdan. Cada uno se marca solo cuando funciona de verdad.
bridge-done = La memoria funciona. Lo que aprendan tus agentes llega a tu bandeja.
bridge-rules = Reglas aprobadas
bridge-waiting = En la bandeja
bridge-entries = Entradas del diario
bridge-advanced = Avanzado: qué se lee de cada agente
bridge-skip-ahead = Ver cómo
step-done = Hecho
step-next = Siguiente

bridge-project = Cataloga un proyecto
bridge-project-how = Indica la carpeta de tus proyectos, en el equipo que los tiene:
bridge-projects =
    { $count ->
        [one] { $count } proyecto
       *[other] { $count } proyectos
    }
bridge-model = Conecta un modelo
bridge-model-how = Un modelo encuentra reglas en el diario y en tus palabras, con límites diarios. Los pasos siguientes también funcionan sin él.
bridge-agent = Conecta un agente
bridge-agent-how = Esto da su propia clave a cada agente de un equipo:
bridge-agent-unused = Hay una clave que aún no se ha usado. Abre el agente en un proyecto y pídele que llame a hangar_context.
bridge-keys =
    { $count ->
        [one] Se ha usado { $count } clave
       *[other] Se han usado { $count } claves
    }
bridge-hooks = Da a los agentes su memoria sin que la pidan
bridge-hooks-how = Los hooks aún no funcionan para { $agents }. Ejecuta allí:
bridge-see-hooks = Ver los hooks
bridge-no-agent = Ningún equipo ha encontrado Claude Code, Codex, Gemini CLI ni OpenCode. Instala uno y ábrelo una vez.
bridge-sessions = Recuerda las sesiones
bridge-sessions-how = Hangar puede comprobar que tus reglas llegaron y anotar qué hizo cada sesión. No guarda el texto ni llama a ningún modelo.
bridge-all-read = Se lee el historial de todos los agentes.
bridge-some-read = Se lee, salvo el de { $agents }.
