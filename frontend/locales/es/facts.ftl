## A description made from facts

composed-mark = Deducido
composed-note = No tiene descripción propia. Hangar escribió esta con lo que encontró.
composed-kind = { $kind }.
composed-built-with = { $kind } con { $names }.
composed-services = Usa { $names }.
composed-stores = Con configuración para { $names }.
composed-agent = Código escrito con { $agent }.
kind-mobile-app = App móvil
kind-desktop-app = App de escritorio
kind-web-app = App web
kind-cli = Herramienta de terminal
kind-package = Paquete
kind-backend = Backend
kind-container = Contenedor
kind-project = Proyecto

## Runbook

runbook-title = Para retomarlo
runbook-none = Ningún archivo indica cómo instalarlo, iniciarlo, probarlo o compilarlo.
runbook-from = según { $file }
runbook-in = en { $folder }
set-by-you = indicado por ti
purpose-install = Instalar
purpose-start = Iniciar
purpose-test = Probar
purpose-build = Compilar
variables-no-file =
    { $count ->
        [one] Solo existe el archivo de ejemplo, así que falta su variable
       *[other] Solo existe el archivo de ejemplo, así que faltan sus { $count } variables
    }
variables-unreadable = No se pudo leer { $file }, así que no se sabe qué variables faltan
variables-set = { $file } tiene todas las variables del ejemplo
variables-missing =
    { $count ->
        [one] Falta { $count } variable en { $file }
       *[other] Faltan { $count } variables en { $file }
    }

## Technologies

stack-title = Tecnologías · elige una para ver por qué
technology-framework = Framework
technology-language = Lenguaje
technology-database = Base de datos
technology-model = Modelo de IA
technology-platform = Plataforma
technology-runtime = Entorno de ejecución
technology-tool = Herramienta
technology-package-manager = Gestor de paquetes
evidence-file = Tiene el archivo { $value }
evidence-folder = Tiene la carpeta { $value }
evidence-content = { $file } contiene «{ $value }»
evidence-dependency = { $file } depende de { $value }
evidence-script = Un script de { $file } ejecuta { $value }
evidence-language = Es el { $value } % del código
evidence-correction = Lo indicaste tú
evidence-some-file = uno de sus archivos

## Health

health-score = Salud: { $score } de 100
health-graded = Salud { $score } · nota { $grade }
health-unmeasured = Salud sin medir
health-skipped = sin medir
health-skipped-note = Lo que no se midió no suma ni resta.
health-history = En cada análisis con cambios
health-today = Hoy
health-trend = Historial de salud, de { $first } a { $last }
signal-freshness = Actividad reciente
signal-lockfile = Archivos de bloqueo
signal-ci = Integración continua
signal-tests = Pruebas
signal-readme = README
signal-licence = Licencia
signal-up-to-date = Dependencias al día
signal-advisories = Avisos de seguridad
finding-freshness =
    { $days ->
        [0] último commit hace menos de un día
        [one] último commit hace { $days } día
       *[other] último commit hace { $days } días
    }
finding-lockfile =
    { $total ->
        [one] { $count } de { $total } manifiesto con bloqueo
       *[other] { $count } de { $total } manifiestos con bloqueo
    }
finding-readme =
    { $count ->
        [one] { $count } carácter
       *[other] { $count } caracteres
    }
finding-none = no se encontró

## Origin

origin-title = Origen
origin-own = Tuyo
origin-forked = Tu fork
origin-foreign = De otra persona
origin-template = Plantilla sin tocar
origin-no-signals = Nada indica de quién es
origin-fork-of = Fork del proyecto de { $who }
origin-started-by = iniciado por { $who }
origin-others-account = El remoto está en la cuenta { $value }, que no es tuya
origin-own-account = El remoto está en tu cuenta { $value }
origin-others-first-commit = { $value } hizo el primer commit
origin-own-first-commit = Hiciste el primer commit, como { $value }
origin-others-licence = La licencia nombra a { $value }
origin-restarted-history = Todos los commits son tuyos, pero la licencia nombra a { $value }: el historial se empezó de nuevo
origin-owner-share = Hiciste el { $value } % de sus commits recientes
origin-generator = El generador { $value } hizo el primer commit
origin-tutorial-wording = El README empieza como un tutorial: «{ $value }»
origin-archive-suffix = El nombre de la carpeta acaba en «{ $value }», como un archivo descargado

## Targets and services

targets-title = Configurado para
targets-note = Sus archivos lo configuran. Eso no demuestra que esté publicado.
target-web = Web
target-desktop = Escritorio
target-cli = Terminal
services-title = Servicios
service-deep = Este proyecto
service-console = Consola
