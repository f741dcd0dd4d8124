spend-title = Gasto
spend-about = Cada llamada a un modelo se cuenta antes de salir, así que ningún tope puede superarse.
spend-pause = Pausar las llamadas
spend-resume = Reanudar las llamadas
spend-paused = Las llamadas a modelos están en pausa en todos los equipos.
spend-today = Hoy
spend-today-about = Cada tipo de trabajo tiene su propio tope diario.
spend-resets = La cuenta vuelve a empezar { $when }, a medianoche en { $zone }.
spend-history = Los últimos 30 días
spend-history-about = Los tokens son los que informó cada proveedor. El coste solo sale de las tarifas que indiques.
spend-calls = { $count ->
    [one] { $count } llamada
   *[other] { $count } llamadas
}
spend-day = { $count ->
    [one] { $date }: { $count } llamada
   *[other] { $date }: { $count } llamadas
}
spend-unmetered = { $count } sin medir
spend-input = Tokens de entrada
spend-output = Tokens de salida
spend-cost = Coste de las llamadas medidas
spend-no-rate = Sin tarifa
spend-machines = Modelos
spend-machines-about = Cada clave se queda en el equipo donde la diste.
spend-offline = Sin conexión
model-none = Ningún equipo tiene un modelo. Conecta uno en un equipo que esté en marcha:
model-others = En lugar de anthropic: openai, gemini, openrouter, ollama, lmstudio o compatible. O un agente que ya tengas: claude-code, codex, gemini-cli u opencode.
family-card = Descripciones y revisiones
cap-used = { $used } de { $cap }
cap-off = Apagado
cap-reached = Alcanzado
cap-by-pause = En pausa
cap-by-environment = Lo fija { $variable } en el servidor, por encima del tuyo
cap-by-owner = Lo fijaste tú
cap-by-factory = El predeterminado
cap-change = Cambiar el tope
cap-field = Llamadas al día de «{ $family }»
cap-field-about = 0 lo apaga. Si queda vacío, es { $factory }.
rate-change = Indicar la tarifa
rate-input = Un millón de tokens de entrada
rate-output = Un millón de tokens de salida
rate-about = En tu moneda. Vacía ambos para quitar la tarifa.
zone-change = Cambiar la zona horaria
zone-field = Zona horaria
zone-about = Un nombre como Europe/Madrid.
audit-spend-change = Topes de modelos modificados
task-describe = Describir con un modelo
describe-about = Llama a tu modelo y añade lo que diga al resumen.
describe-sends = Tu modelo recibe el nombre, la descripción y las tecnologías del proyecto, y el principio de su README, con las claves ocultas.
describe-costs = Gasta una llamada, o dos si la respuesta se corta. Hoy: { $used } de { $cap }.
describe-now = Describirlo
describe-again = Describirlo otra vez
describe-remove = Quitar
describe-unchanged = Nada había cambiado, así que no se hizo ninguna llamada.
described-title = Escrito por un modelo
described-by = { $model }, { $when }. Puede equivocarse.
failure-no-model = { $machine } no tiene modelo, o le falta su clave.
failure-cap-reached = Hoy no quedan llamadas, o están apagadas. Gasto muestra el tope.
failure-model-failed = El modelo no dio una respuesta utilizable.
error-no-model = Ningún equipo tiene un modelo que pueda hacerlo.
family-memory = Reglas de tus palabras y del diario
family-rehearse = El laboratorio y las pruebas de un modelo
family-episodes = Decisiones, a petición
family-handoff = Resúmenes para un traspaso
cap-share = Tus palabras usan como mucho { $all } sin pedirlo, y { $each } en un proyecto
handoff-model-digest = Que el modelo de ese equipo escriba el resumen
