"""Writes a T5 checkpoint as transformers.js's model folders hold it, in int8: MODEL OUT_FOLDER."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import torch  # First: it needs a newer C++ library than the system's, which ONNX Runtime would load.
from onnxruntime.quantization import QuantType, quantize_dynamic
from optimum.exporters.onnx import main_export
from optimum.exporters.onnx.model_configs import T5OnnxConfig
from optimum.onnx import merge_decoders

# The exporter keeps a functools.partial here, which Python binds like a method from 3.14 on.
T5OnnxConfig.NORMALIZED_CONFIG_CLASS = staticmethod(T5OnnxConfig.NORMALIZED_CONFIG_CLASS)

model, out = sys.argv[1], Path(sys.argv[2])
with TemporaryDirectory() as exported:
    # The exporter's own merging ties the output matrix to the embeddings, which leaves its product in fp32.
    main_export(model, exported, task="text2text-generation-with-past", do_validation=False, no_post_process=True)
    merge_decoders(
        Path(exported, "decoder_model.onnx"),
        Path(exported, "decoder_with_past_model.onnx"),
        save_path=Path(exported, "decoder_model_merged.onnx"),
        strict=False,
    )
    (out / "onnx").mkdir(parents=True)
    for file in Path(exported).glob("*.json"):
        shutil.copy(file, out)
    for name in ["encoder_model", "decoder_model_merged"]:
        quantize_dynamic(
            Path(exported, f"{name}.onnx"),
            out / "onnx" / f"{name}_quantized.onnx",
            weight_type=QuantType.QInt8,
            # The merged decoder is two branches of an If.
            extra_options={"EnableSubgraph": True},
        )
