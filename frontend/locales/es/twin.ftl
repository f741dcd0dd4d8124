twin-title = Gemelo
twin-about = Tu gusto, aprendido una vez y leído por todos los agentes.
twin-view-taste = Gusto
twin-view-questions = Preguntas
twin-view-lab = Laboratorio
twin-view-critic = Crítico
twin-project = Proyecto
twin-awaits-model = Espera a que se conecte un modelo.

twin-next = Lo siguiente
twin-next-allow = Deja que Hangar lea lo que escribes a un agente, o escribe tú una preferencia.
twin-next-talk = Trabaja con un agente como siempre, o haz que se lea el historial antiguo.
twin-next-observe =
    { $count ->
        [one] Haz que tu modelo lea { $count } mensaje nuevo.
       *[other] Haz que tu modelo lea { $count } mensajes nuevos.
    }
twin-next-synthesise =
    { $count ->
        [one] Haz que { $count } comentario se resuma en una preferencia.
       *[other] Haz que { $count } comentarios se resuman en preferencias.
    }
twin-next-wait = Tu modelo está trabajando.
twin-next-review =
    { $count ->
        [one] Conserva o veta { $count } preferencia sugerida.
       *[other] Conserva o veta { $count } preferencias sugeridas.
    }
twin-next-mend = Arregla TASTE.md. El paso 4 dice qué falla.
twin-next-grade = Califica las respuestas que redactó tu Gemelo.
twin-next-rest = No hay nada pendiente.
twin-no-model = No hay ningún modelo conectado.
twin-cap-reached = Se han agotado las llamadas de hoy.
twin-served = En uso
twin-waiting = Sugeridas
twin-reached = Proyectos

twin-step-allow = Deja que lea lo que escribes
twin-step-note = Encuentra lo que te gusta y lo que no
twin-step-sign = Elige qué conservar
twin-step-publish = Dáselo a tus agentes
twin-open-step = Mostrar
twin-allow-how = Solo se leen tus mensajes, nunca las respuestas de un agente. Primero deja que Hangar abra los historiales y luego permite cada agente.
twin-open-histories = Abrir los historiales
twin-note-how = Tu modelo señala los comentarios que muestran una preferencia y guarda tus palabras exactas. Antes ves el número de llamadas. También lo hace solo tras media hora de calma.
twin-sign-how = Tu modelo resume los comentarios en preferencias. Conserva las correctas y veta las demás.
twin-read =
    { $count ->
        [one] { $count } mensaje a { $agents }
       *[other] { $count } mensajes a { $agents }
    }
twin-noted =
    { $count ->
        [one] { $count } comentario encontrado
       *[other] { $count } comentarios encontrados
    }
twin-reviewed = No hay sugerencias pendientes.
twin-reaches =
    { $count ->
        [one] Los agentes lo reciben en { $count } proyecto.
       *[other] Los agentes lo reciben en { $count } proyectos.
    }
twin-locked-note = Se abre cuando se haya encontrado un mensaje tuyo.
twin-locked-sign = Se abre cuando se haya encontrado un comentario.
twin-locked-publish = Se abre cuando haya una preferencia.
twin-nothing-new = No hay nada nuevo que leer.
twin-see-noted = Ver los comentarios
study-observe = Leer mis mensajes
study-synthesise = Sugerir preferencias
study-ask = Redactar una respuesta
study-rehearse = Ensayar una pregunta
study-critique = Juzgar una captura
found-count = Encontrado: { $count }

criterion = Preferencia
twin-criteria = Tus preferencias
twin-criteria-about = Cada agente las recibe al empezar. Escribir, conservar y vetar es gratis.
twin-empty = Aún no hay preferencias
twin-empty-about = Escribe una que te canse repetir. No hace falta un modelo.
twin-no-past = No se ha vetado ni sustituido ninguna.
twin-teach = Escribir una preferencia
twin-edit = Cambiar una preferencia
twin-text = Qué deben hacer los agentes
twin-text-hint = Prefiere los retornos tempranos a las condiciones anidadas.
twin-topic = Tema
twin-save = Darla a los agentes
twin-sign = Conservar
twin-veto = Vetar
twin-support =
    { $count ->
        [one] Lo dijiste en { $count } conversación (días: { $days }, proyectos: { $projects })
       *[other] Lo dijiste en { $count } conversaciones (días: { $days }, proyectos: { $projects })
    }
twin-replaces = Sustituiría a
twin-doubted = Su línea se borró en { $machine }, donde las ediciones son solo sugerencias. Los agentes aún la reciben.
twin-proposed-by = Escrita en { $actor }
twin-thin = Lo has dicho muy pocas veces para que salga sola.
twin-near-veto = Se parece a una que vetaste, así que espera tu sí.
error-taste-full = No queda sitio para más preferencias. Veta o acorta una, o limita una a un proyecto.
criterion-signed = Tu palabra
criterion-published = Inferida, en uso
criterion-inferred = Sugerida por un modelo
criterion-proposed = Sugerida
criterion-vetoed = Vetada
criterion-retired = Sustituida
topic-design = Diseño
topic-frontend = Frontend
topic-backend = Backend
topic-cli = Línea de comandos
topic-testing = Pruebas
topic-copy = Redacción
topic-workflow = Flujo de trabajo
topic-tooling = Herramientas
topic-data = Datos
topic-other = Otros

twin-room = { $used } de { $most } caracteres usados
twin-permit = Usar sin preguntar las sugerencias bien respaldadas
twin-permit-about = Las que dijiste en tres conversaciones, en dos días o en dos proyectos.
twin-permit-question = ¿Usar sin preguntar las sugerencias bien respaldadas?
twin-permit-effect = Los agentes las reciben con las palabras de un modelo, marcadas como inferidas, antes de que las leas. Puedes vetar cada una. Al desactivarlo se retiran todas.
twin-file = TASTE.md en { $machine }
twin-file-current = Al día
twin-file-waits = Espera a su equipo
twin-file-none = No hay, porque ese equipo no permite escribir. Sus agentes reciben igualmente tus preferencias.
twin-file-personal = Las ediciones allí cuentan como tu palabra: borra una línea para vetarla o reescríbela para cambiarla.
twin-file-shared = Las ediciones allí son solo sugerencias, salvo que permitas que cuenten como tu palabra.
twin-personal-question = ¿Tomar las ediciones en { $machine } como tu palabra?
twin-personal-effect = Quien pueda escribir TASTE.md allí podrá dar instrucciones a todos tus agentes.
join-personal = Solo lo uso yo: las ediciones de TASTE.md allí son mi palabra
twin-digest = Copiarlas en AGENTS.md
twin-digest-about = Para agentes no conectados a Hangar. Van al bloque que gestiona Hangar, en los proyectos que lo tengan.
twin-digest-add = Añadir un proyecto
twin-digest-effect = Quien pueda leer su repositorio verá tus preferencias.

twin-questions-about = Cuando un agente pregunta qué preferirías, tu Gemelo redacta una respuesta que solo ves tú. Califícala para saber cuánto te conoce.
twin-coverage = Pudo responder (cobertura)
twin-fidelity = Estuviste de acuerdo (fidelidad)
twin-share = { $part } de { $whole }
twin-no-question = Ningún agente ha preguntado
twin-no-question-about = Los agentes conectados preguntan con la herramienta hangar_ask.
twin-lab-about = Prueba una pregunta con tus preferencias y decisiones. No se aprende nada de la respuesta.
twin-question = Pregunta
twin-question-hint = ¿Esta lista debe tener páginas o desplazarse sin fin?
twin-ask = Preguntar
twin-abstained = Sin respuesta: nada de lo que tienes lo resuelve.
twin-draft-by = Redactada por un modelo, { $model }
twin-going-by = Según «{ $text }»
twin-agree = De acuerdo
twin-disagree = En desacuerdo
twin-remove-question = Quitar la pregunta

twin-critic-about = Tu modelo dice qué va contra tus preferencias en una captura. Debe ser uno que acepte imágenes.
twin-pick-screenshot = Elegir una captura
twin-project-first = Indica primero el proyecto que muestra.
twin-screenshot-goes = Un PNG, JPEG o WebP de hasta 3,5 MB. Va enseguida a tu modelo y se borra una vez juzgada.
twin-no-flaw = Nada en ella va contra tus preferencias.
twin-make-task = Crear una tarea
twin-task-made = Tarea creada

twin-grant-title = Tu gusto, a partir de tus palabras
twin-grant-about = Tu modelo lee lo que escribes a un agente y tu Gemelo aprende de ello tus preferencias.
twin-to-model = Esos mensajes, con las claves ocultas y sin bloques de código. Después, al modelo de cualquiera de tus equipos: las citas guardadas y tus preferencias.
twin-to-server = La hora, la longitud y el hash de cada mensaje. Los comentarios encontrados, con sus citas.
twin-cost = Sin pedirlo, como mucho 6 llamadas al día y 4 en un proyecto.
family-read = Aprender tu gusto
family-look = Juzgar capturas
family-ask = Borradores para preguntas de agentes
item-observation = Comentario
item-critique = Captura
count-criteria =
    { $count ->
        [one] { $count } preferencia
       *[other] { $count } preferencias
    }
count-observations =
    { $count ->
        [one] { $count } comentario
       *[other] { $count } comentarios
    }
count-questions =
    { $count ->
        [one] { $count } pregunta o captura
       *[other] { $count } preguntas o capturas
    }
audit-criterion-sign = Preferencia firmada
audit-criterion-propose = Preferencia sugerida
audit-criterion-unpublish = Inferencia retirada
audit-criterion-veto = Preferencia vetada
audit-criterion-change = Preferencia cambiada
audit-twin = Ajuste del Gemelo cambiado
twin-trust = Confiar en sus ediciones
twin-distrust = Dejar de confiar en sus ediciones
twin-kept = Los comentarios y sus citas: un año, o mientras una preferencia se apoye en ellos.
