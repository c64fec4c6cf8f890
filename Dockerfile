# One image for the web process and the workers. `--build-arg GPU=yes` adds CUDA's libraries,
# and `--build-arg ML=yes` the `ml` extra.
FROM python:3.11-bookworm AS build

ARG ML=""
COPY . /source
RUN python -m venv /opt/tiercel \
    && /opt/tiercel/bin/pip install --no-cache-dir --constraint /source/constraints.txt \
        "/source${ML:+[ml]}"

ARG GPU=""
RUN if [ -n "$GPU" ]; then \
        /opt/tiercel/bin/pip uninstall --yes onnxruntime \
        && /opt/tiercel/bin/pip install --no-cache-dir "onnxruntime-gpu[cuda,cudnn]"; \
    fi

FROM python:3.11-slim-bookworm

COPY --from=build /opt/tiercel /opt/tiercel

# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 1000 --create-home tiercel \
    && install --directory --owner tiercel --group tiercel --mode 700 /data /releases

USER tiercel
WORKDIR /data
ENV PATH=/opt/tiercel/bin:$PATH TIERCEL_HOME=/data HF_HOME=/data/huggingface PYTHONUNBUFFERED=1
CMD ["tiercel", "--help"]
