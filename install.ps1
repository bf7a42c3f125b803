# Installs the txlens executable on Windows, and adds it to the MCP clients that it finds.
#   TXLENS_RELEASE_URL  the address of the folder that holds the archives and SHA256SUMS
#   TXLENS_INSTALL_DIR  where the executable goes; the default is %LOCALAPPDATA%\Programs\TxLens
# Written for Windows PowerShell 5.1, which garbles anything but ASCII in a download.
# Under `irm | iex` this runs in the user's session: the block keeps its variables apart, and `exit` would close the window.
& {
  $ErrorActionPreference = 'Stop'
  # The progress bar of 5.1 slows a download many times over.
  $ProgressPreference = 'SilentlyContinue'

  # A release's copy has its own address here.
  $stamped = ''

  function Stop-Install($cause) { throw "$cause Nothing was changed." }

  function Get-ReleaseFile($name) {
    try {
      Invoke-WebRequest -UseBasicParsing -Uri "$release/$name" -OutFile (Join-Path $work $name)
    } catch {
      Stop-Install "Cannot download $release/$name ($($_.Exception.Message)). Check the address and the proxy, and try again."
    }
    Join-Path $work $name
  }

  $release = $stamped
  if ($env:TXLENS_RELEASE_URL) { $release = $env:TXLENS_RELEASE_URL }
  $release = $release.TrimEnd('/')
  if (-not $release) { Stop-Install 'This copy of the installer names no release. Set TXLENS_RELEASE_URL to the address of one.' }

  # A 32-bit PowerShell has the system's own architecture in the second variable.
  $arch = 'x64'
  if (@($env:PROCESSOR_ARCHITECTURE, $env:PROCESSOR_ARCHITEW6432) -contains 'ARM64') { $arch = 'arm64' }
  $name = "txlens-windows-$arch.tar.gz"

  $folder = $env:TXLENS_INSTALL_DIR
  if (-not $folder) { $folder = Join-Path $env:LOCALAPPDATA 'Programs\TxLens' }
  try {
    $folder = (New-Item -ItemType Directory -Force -Path $folder).FullName
    $work = (New-Item -ItemType Directory -Path (Join-Path $folder ".txlens.$([guid]::NewGuid())")).FullName
  } catch {
    Stop-Install "Cannot write to $folder. Set TXLENS_INSTALL_DIR to a folder of your own."
  }
  $target = Join-Path $folder 'txlens.exe'

  Push-Location -LiteralPath $work
  try {
    $line = @(Get-Content -LiteralPath (Get-ReleaseFile 'SHA256SUMS')) -like "*[ *]$name"
    if (-not $line) { Stop-Install "$release/SHA256SUMS does not list $name. On this system, use the npm package." }
    Write-Host "Downloading $release/$name"
    $actual = (Get-FileHash -Algorithm SHA256 -LiteralPath (Get-ReleaseFile $name)).Hash
    if ($actual -ne $line[0].Split(' ')[0]) {
      Stop-Install "$name does not match its checksum. Try again, and if it still differs, do not use this release."
    }

    # By a relative name, as Git's tar takes C: for a host.
    tar -xzf $name txlens.exe
    if ($LASTEXITCODE) { Stop-Install "Cannot unpack $name. Check the free space in $folder." }
    $fresh = Join-Path $work 'txlens.exe'
    $version = & $fresh --version
    if ($LASTEXITCODE) { Stop-Install 'The executable does not start here. It needs Windows 10 or later.' }

    # A running program can be renamed, but not replaced or deleted. A later install removes it.
    $retired = "$target.$([guid]::NewGuid()).old"
    if (Test-Path -LiteralPath $target) { Move-Item -LiteralPath $target -Destination $retired }
    try {
      Move-Item -LiteralPath $fresh -Destination $target
    } catch {
      if (Test-Path -LiteralPath $retired) { Move-Item -LiteralPath $retired -Destination $target }
      throw
    }
    Get-ChildItem -LiteralPath $folder -Filter 'txlens.exe.*.old' | Remove-Item -ErrorAction SilentlyContinue
  } finally {
    Pop-Location
    Remove-Item -LiteralPath $work -Recurse -Force -ErrorAction SilentlyContinue
  }
  Write-Host "Installed TxLens $version as $target"

  $found = (Get-Command txlens -ErrorAction SilentlyContinue).Source
  if ($found -ne $target) {
    if ($found) { Write-Host "Your PATH finds $found first." }
    Write-Host "To run it as txlens, add $folder to Path in 'Edit environment variables for your account', and open a new terminal."
  }
  & $target install
  if ($LASTEXITCODE) { throw "TxLens is installed, but not every client was set up. Mend what it reported, and run: txlens install" }
}
