# Publishes dist/ on GitHub Pages. See docs/hosting.md for the required repository setting.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

# A push during a deployment waits for it, instead of interrupting it.
concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  # This job runs the dependencies' code, so it has no permission to deploy.
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: '1.27'
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          cache: npm
      - run: make site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
