# A tag such as v0.1.0 becomes an image and a draft release. It needs the repository's variable
# IMAGE_REPOSITORY (HOST/PATH), and its secrets REGISTRY_USER and REGISTRY_PASSWORD.
name: release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yaml

  release:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    env:
      IMAGE: ${{ vars.IMAGE_REPOSITORY }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - name: Build the files
        run: |
          home=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
          scripts/release --out "$RUNNER_TEMP/release" --tag "$GITHUB_REF_NAME" --image "$IMAGE" \
            --homepage "$home" --download-url "$home/releases/download/$GITHUB_REF_NAME"
      - uses: docker/setup-buildx-action@v3
      - name: Build and push the image
        env:
          REGISTRY_USER: ${{ secrets.REGISTRY_USER }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: |
          docker login "${IMAGE%%/*}" --username "$REGISTRY_USER" --password-stdin <<<"$REGISTRY_PASSWORD"
          docker buildx build --platform linux/amd64,linux/arm64 --tag "$IMAGE:${GITHUB_REF_NAME#v}" --push .
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes "$RUNNER_TEMP"/release/*
