# Installs or upgrades Ghostlight for this user, on Windows. It finds a Python, and install.py does the rest.
#   powershell -ExecutionPolicy Bypass -File installer\install.ps1

$ghostlightHome = if ($env:GHOSTLIGHT_HOME) { $env:GHOSTLIGHT_HOME } else { Join-Path $env:LOCALAPPDATA 'ghostlight' }
$own = Join-Path $ghostlightHome 'runtime/python'
$bundledPython = Join-Path $PSScriptRoot 'python'
$bundledVersion = Join-Path $PSScriptRoot 'python-version'

function Stop-Install($cause) {
    [Console]::Error.WriteLine("Error: $cause")
    exit 1
}

function Find-Python {
    $fetched = Get-ChildItem -LiteralPath $own -Filter 'cpython-*' -ErrorAction Ignore |
        ForEach-Object { Join-Path $_.FullName 'python.exe' }
    foreach ($candidate in @($env:GHOSTLIGHT_PYTHON) + @($fetched) + @('python', 'py')) {
        if ($candidate -and (Get-Command $candidate -ErrorAction Ignore)) {
            & $candidate -I (Join-Path $PSScriptRoot 'suitable.py') *> $null
            if ($LASTEXITCODE -eq 0) { return $candidate }
        }
    }
}

function Get-Python {
    $uv = 'uv'
    if (-not (Get-Command $uv -ErrorAction Ignore)) {
        $env:UV_UNMANAGED_INSTALL = Join-Path $own 'uv'
        $uv = Join-Path $env:UV_UNMANAGED_INSTALL 'uv.exe'
        powershell -NoProfile -ExecutionPolicy Bypass -Command `
            'Invoke-RestMethod -TimeoutSec 15 https://astral.sh/uv/install.ps1 | Invoke-Expression' *> $null
    }
    $env:UV_PYTHON_INSTALL_DIR = $own
    $env:UV_PYTHON_INSTALL_BIN = '0'
    $env:UV_PYTHON_INSTALL_REGISTRY = '0'
    if (Get-Command $uv -ErrorAction Ignore) { & $uv --no-cache python install 3.13 }
}

$python = Find-Python
if (-not $python) {
    if (Test-Path -LiteralPath $bundledPython) {
        New-Item -ItemType Directory -Force $own > $null
        Get-ChildItem -LiteralPath $bundledPython | Copy-Item -Destination $own -Recurse -Force
        $cause = 'the Python in this bundle does not run on this computer'
    } elseif (Test-Path -LiteralPath $bundledVersion) {
        $cause = "this bundle needs Python $(Get-Content -LiteralPath $bundledVersion). Install it, or name it in GHOSTLIGHT_PYTHON"
    } else {
        Write-Host 'No suitable Python was found. Fetching one for Ghostlight alone.'
        Get-Python
        $cause = 'cannot fetch a Python. Install Python 3.13 from python.org and try again'
    }
    $python = Find-Python
    if (-not $python) { Stop-Install $cause }
}
& $python -I -B (Join-Path $PSScriptRoot 'install.py') --home $ghostlightHome @args
exit $LASTEXITCODE
