# A tag such as v1.2.3 publishes a release. A run by hand builds the same files, and publishes nothing.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  packages:
    runs-on: ubuntu-latest
    steps:
      - &checkout
        uses: actions/checkout@v7
        with:
          persist-credentials: false
      - &node
        uses: actions/setup-node@v7
        with:
          node-version: 26
          check-latest: true
          package-manager-cache: false
      - name: Check that the tag is the manifest's version
        if: github.event_name == 'push'
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm run test:quick
      - run: npm run package && npm pack
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: |
            txlens.vsix
            txlens-*.tgz
          if-no-files-found: error

  executables:
    strategy:
      matrix:
        # Node does not support single executables on Intel Macs.
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest, windows-11-arm]
    runs-on: ${{ matrix.os }}
    steps:
      - *checkout
      - *node
      - run: npm run executable
      - name: Check that the archive holds Node's licence
        run: tar -xzOf release/*.tar.gz THIRD-PARTY-NOTICES.txt | grep -c '^Node.js v'
      - name: Try the installer
        if: runner.os != 'Windows'
        run: TXLENS_RELEASE_URL="file://$PWD/release" sh <release/install.sh
      - name: Try the installer
        if: runner.os == 'Windows'
        shell: powershell
        run: |
          $env:TXLENS_RELEASE_URL = ([uri]"$PWD\release").AbsoluteUri
          Get-Content -Raw release\install.ps1 | Invoke-Expression
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: release/*.tar.gz
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: [packages, executables]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - *checkout
      - *node
      - uses: actions/download-artifact@v8
        with:
          path: release
          merge-multiple: true
      - run: node scripts/release.ts
        env:
          TXLENS_RELEASE_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
      - run: gh release create "$GITHUB_REF_NAME" release/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
