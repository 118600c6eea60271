@echo off
rem The amaze command on Windows. It finds its jar from its own place.
setlocal
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"

"%java%" --list-modules 2>nul | findstr /r /b "java.base@1[7-9] java.base@[2-9][0-9]" >nul
if errorlevel 1 goto no_java

"%java%" -Xmx512m -XX:+UseSerialGC -XX:-UsePerfData %AMAZE_JAVA_OPTIONS% -jar "%~dp0..\share\amaze\amaze.jar" %*
exit /b %errorlevel%

:no_java
>&2 echo ERROR:  could not find Java 17 or later
>&2 echo HINT:  Install it and put it on PATH, or set JAVA_HOME.
exit /b 1
