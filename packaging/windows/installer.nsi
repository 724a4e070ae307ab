; The installer for the current user. packaging/build.py gives VERSION, FOLDER, ICON and OUTPUT.

; Debian's NSIS can make a 64-bit installer, which a Wine without 32-bit support runs too.
!if /FileExists "${NSISDIR}/Stubs/zlib-amd64-unicode"
  Target amd64-unicode
!else
  Unicode true
!endif
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor zlib

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define CLASSES "Software\Classes"
!define FILE_TYPE "Classmark.CaseBase"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Classmark"

Name "Classmark"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Classmark"
; An upgrade goes where the earlier version is.
InstallDirRegKey HKCU "${LISTING}" "InstallLocation"
BrandingText "Classmark ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey "ProductName" "Classmark"
VIAddVersionKey "FileDescription" "Classmark's installer"
VIAddVersionKey "FileVersion" "${VERSION}"
VIAddVersionKey "LegalCopyright" ""

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs Classmark ${VERSION} for you alone. It needs no administrator and no network.$\r$\n$\r$\nAn earlier version is replaced. Your case-bases and settings stay as they are."
!define MUI_FINISHPAGE_TEXT "Classmark is in your Start menu, and a double click on a case-base opens it."
!define MUI_FINISHPAGE_RUN "$INSTDIR\Classmark.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. Your case-bases, exports and settings stay where they are."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program while it runs.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Classmark is open. Close it, then press Retry." /SD IDCANCEL IDRETRY`
      Abort "Nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

; Only what the installer put there: a user may have saved files in the folder.
!macro RemoveProgram
  !insertmacro WaitUntilClosed Classmark.exe
  !insertmacro WaitUntilClosed classmark-cli.exe
  ${If} ${FileExists} "$INSTDIR\_internal\classmark\*"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "$INSTDIR\Classmark.exe"
  Delete "$INSTDIR\classmark-cli.exe"
  Delete "$INSTDIR\THIRD-PARTY-LICENCES.txt"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  ; The shortcut starts in this folder, which keeps a user's files out of the program's own.
  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\Classmark.lnk" "$INSTDIR\Classmark.exe"

  WriteRegStr HKCU "${CLASSES}\.classmark" "" "${FILE_TYPE}"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}" "" "Classmark case-base"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\DefaultIcon" "" '"$INSTDIR\Classmark.exe",0'
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open\command" "" '"$INSTDIR\Classmark.exe" "%1"'
  ${RefreshShellIcons}

  WriteRegStr HKCU "${LISTING}" "DisplayName" "Classmark"
  WriteRegStr HKCU "${LISTING}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${LISTING}" "DisplayIcon" "$INSTDIR\Classmark.exe"
  WriteRegStr HKCU "${LISTING}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${LISTING}" "QuietUninstallString" '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" "NoModify" 1
  WriteRegDWORD HKCU "${LISTING}" "NoRepair" 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${LISTING}" "EstimatedSize" $0
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Classmark.lnk"
  RMDir /r "$LOCALAPPDATA\Classmark\Cache"
  ReadRegStr $0 HKCU "${CLASSES}\.classmark" ""
  ${If} $0 == "${FILE_TYPE}"
    DeleteRegKey HKCU "${CLASSES}\.classmark"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\${FILE_TYPE}"
  DeleteRegKey HKCU "${LISTING}"
  ${RefreshShellIcons}
SectionEnd
