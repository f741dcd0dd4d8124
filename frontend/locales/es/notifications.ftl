## The Notifications screen

notifications-title = Notificaciones
notifications-about = Entérate una sola vez de lo nuevo, allí donde ya miras.
channels-none = Aún no hay canales
channels-none-hint = Añade un webhook, Slack, Discord, ntfy o correo para enterarte de avisos graves, claves confirmadas en git, trabajo sin respaldo y equipos en silencio.
channel-add = Añadir un canal
channel-add-verb = Añadir
channel-change = Cambiar
channel-change-named = Cambiar { $name }
channel-pause = Pausar
channel-resume = Reanudar
channel-paused = En pausa
channel-remove = Quitar
channel-remove-question = ¿Quitar { $name }?
channel-remove-effect = Se olvidan su dirección, sus credenciales y sus mensajes. Para detenerlo un tiempo, ponlo en pausa.
channel-no-events = No tiene ningún evento elegido, así que no recibe nada.
channel-last = Último mensaje
channel-test = Enviar una prueba
channel-testing = Enviando una prueba…
channel-test-sent = La prueba se aceptó. Comprueba que ha llegado.
channel-test-failed = La prueba no se entregó.

## A channel’s form

channel-kind = Tipo
channel-email = Correo
channel-webhook-hint = Hangar envía JSON a tu dirección, firmado según Standard Webhooks.
channel-slack-hint = Necesita la dirección de un webhook entrante de una app de Slack.
channel-discord-hint = Necesita la dirección de un webhook, en las Integraciones de un canal de Discord.
channel-ntfy-hint = Necesita la dirección de un tema. Cualquiera que conozca un tema abierto puede leerlo.
channel-email-hint = Hangar envía a través de tu propio servidor SMTP.
channel-name = Nombre
channel-name-hint = Por ejemplo: mi teléfono
channel-name-taken = Otro canal ya tiene ese nombre. Elige uno distinto.
channel-url = Dirección
channel-kept = Sin cambios
channel-token = Token de acceso (opcional)
channel-drop-token = Olvidar el token de acceso
channel-renew = Crear otro secreto de firma; el anterior deja de valer
channel-events = Avisarme de
channel-language = Idioma de los mensajes
channel-secret = Secreto de firma del webhook
channel-secret-about = Dáselo al receptor para que compruebe que los mensajes vienen de Hangar. Cópialo ahora: solo se muestra una vez.
channel-secret-done = Hecho
mail-host = Servidor SMTP
mail-port = Puerto
mail-security = Cifrado
mail-plain = Ninguno
mail-plain-warning = Sin cifrado, los mensajes y la contraseña se pueden leer en la red.
mail-username = Usuario
mail-no-login = Sin usuario
mail-password = Contraseña
mail-from = De
mail-to = Para, uno por línea
notice-advisory = Nuevo aviso grave
notice-secret = Nueva clave en git
notice-unbacked = Trabajo sin respaldo
notice-silent = Equipo en silencio
notice-proposal = Propuesta pendiente
notice-update = Actualización por revisar
notice-brief = Resumen diario
threshold-after = tras
threshold-days = días
threshold-hour = Hora, de 0 a 23
threshold-zone = Zona horaria

## Messages

deliveries-title = Mensajes recientes
deliveries-none = Aún no se ha enviado nada.
deliveries-channel = Canal
deliveries-any-channel = Cualquier canal
delivery-sent = Enviado
delivery-failed = Falló
delivery-sending = Enviando
delivery-retrying = Se reintentará
delivery-waiting = En espera
delivery-summary = resumen inicial
delivery-news = novedades
delivery-brief = resumen diario
delivery-test = prueba
delivery-attempts = { $count } intentos
delivery-next = próximo intento: { $when }
undelivered-offline = El servidor se ejecuta con HANGAR_OFFLINE, así que solo envía a su propio equipo. Inícialo sin esa variable.
undelivered-unreachable = Sin conexión. Comprueba la dirección y la red del servidor.
undelivered-timeout = Sin respuesta a tiempo. Comprueba la dirección y el puerto.
undelivered-tls = Falló el cifrado. Comprueba el certificado y el tipo de cifrado elegido.
undelivered-unauthorized = No se aceptó la dirección, el token o el usuario. Vuelve a introducirlo.
undelivered-redirected = La dirección redirige a otra, y no se sigue. Introduce la dirección final.
undelivered-rejected = El servicio no admitió el mensaje. Comprueba el tipo del canal y sus direcciones.
undelivered-other = No se pudo enviar.

## Snoozed risks

snoozes-title = Pospuestos
snooze-question = ¿Posponer las notificaciones sobre { $name }?
snooze-checkout-effect = Hasta entonces no se avisa a ningún canal de su trabajo sin respaldo. Sigue apareciendo en En riesgo.
snooze-machine-effect = Hasta entonces no se avisa a ningún canal de que este equipo está en silencio.
snooze-quiet-until = Sin notificaciones hasta el { $date }
snooze-end = Reactivar
snooze-of-checkout = Trabajo sin respaldo en { $machine }
