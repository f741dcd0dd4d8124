## The Agents screen

connect-title = Agentes
connect-about = Con una clave, un agente de programación lee el contexto de un proyecto, lleva su diario y trabaja en tareas. Puede proponer una nota, y solo tú puedes aprobarla.
connect-add = Conectar un agente
connect-keys = Claves
connect-keys-title = Qué puede pedir un agente
connect-none = No hay agentes conectados
connect-none-hint = Crea una clave aquí, o conecta uno desde su equipo con un solo comando.
connect-all-projects = Todos los proyectos
connect-any-machine = Ningún equipo en concreto
connect-created = creada el { $date }
connect-used = usada { $when }
connect-unused = nunca usada
connect-revoke-effect = El agente pierde el acceso al instante. Sus entradas del diario y sus notas se conservan.
connect-handoff = Permitir traspasos
connect-handoff-named = Permitir traspasos: { $label }
connect-handoff-about = Con los traspasos permitidos, un agente puede listar las conversaciones de un proyecto en su propio equipo, leer un extracto de una y traspasarla a otro agente. Ese equipo debe permitir tareas «write».
connect-handoff-no-machine = Esta clave no es de ningún equipo, así que no llega a ninguna conversación. Crea una que indique su equipo.
connect-terminal = Desde una terminal
connect-terminal-about = En un equipo que tenga tu token de operador, esto crea la clave y la añade a la configuración del agente.
connect-terminal-check = Después reinicia el agente y comprueba la conexión:

## Making a key

connect-program = Agente
connect-other = Otro
connect-name = Su nombre
connect-machine = El equipo en el que se ejecuta
connect-projects = Qué puede ver
connect-some-projects = Solo algunos
connect-no-match = Ningún proyecto coincide.
connect-pick-one = Marca al menos un proyecto.
connect-replaces = Este agente ya tiene una clave así. Dejará de funcionar cuando crees la nueva.
connect-create = Crear la clave

## The new key

connect-ready = La clave de { $name }
connect-once = Cópiala ahora. No se volverá a mostrar.
connect-replaced = La clave anterior ya no funciona.
connect-with-cli = En un equipo unido a este catálogo, ejecuta esto y pega la clave:
connect-by-hand = O incorpora esto a { $file }, y mantén ese archivo privado y fuera de git:
connect-full-path = Sustituye el comando por la ruta completa de hangar: una aplicación de escritorio no tiene el PATH de tu shell.
connect-any-client = Cualquier cliente MCP que use HTTP con streaming puede conectarse a esta dirección, con la clave como token de portador:
