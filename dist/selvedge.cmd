@echo off
rem Starts Selvedge on Windows, from the portable archive. Standard output belongs to the program.
setlocal DisableDelayedExpansion
set "slv_jdk="
if defined SELVEDGE_JDK (
  call :consider "%SELVEDGE_JDK%"
  goto :start
)
if defined JAVA_HOME call :consider "%JAVA_HOME%"
for /f "delims=" %%j in ('where $PATH:java.exe 2^>nul') do call :consider "%%~dpj.."
for %%v in ("Eclipse Adoptium" Microsoft Java Zulu "Amazon Corretto") do (
  for /d %%j in ("%ProgramFiles%\%%~v\*") do call :consider "%%~j"
)

:start
if not defined slv_jdk (
  echo selvedge: no JDK 25 was found. Install one, or set SELVEDGE_JDK to its folder. 1>&2
  rem A hook that fails would hold up the user's prompt.
  if "%~1"=="hook" exit /b 0
  exit /b 1
)
for /f "usebackq delims=" %%b in ("%~dp0builds\current") do set "slv_build=%~dp0builds\%%b"
"%slv_jdk%\bin\java.exe" -Xlog:disable -Xlog:all=warning:stderr ^
  -XX:+UseSerialGC -XX:-UsePerfData --enable-native-access=ALL-UNNAMED %SELVEDGE_JAVA_OPTS% ^
  "-Dselvedge.launcher=%~f0" -cp "%slv_build%\lib\*" dev.selvedge.cli.Main %*
exit /b %errorlevel%

:consider
if defined slv_jdk exit /b
if not exist "%~1\bin\java.exe" exit /b
findstr /b /r /c:"JAVA_VERSION=.25[^0-9]" "%~1\release" >nul 2>nul && set "slv_jdk=%~f1"
exit /b
