"""Save a model as JSON, and load it again from that or from its weights.

docs/model-file.md describes both formats. Every key is mapped explicitly, so that renaming a field
leaves the format as it is. Only `settings` uses field names, which are the public option names.
"""

from __future__ import annotations

import csv
import json
import os
import zlib
from math import isfinite
from typing import Any

from dslr.data.derived import invert_formula, is_valid_expression
from dslr.data.times import TIME_FORMATS
from dslr.errors import DslrError
from dslr.files import write_files
from dslr.learn.network import compute_layer_shapes
from dslr.learn.scaling import Scaling
from dslr.models import create_model
from dslr.models.model import Model
from dslr.models.weight_cells import WeightsFileError
from dslr.models.weights_file import SCALING_KEYS, Content, format_weights_file, parse_weights_file
from dslr.preprocessing.bag_of_words import TOKENIZER, BagOfWordsEncoder
from dslr.preprocessing.config import build_config
from dslr.preprocessing.encoders import (
    Encoder,
    FeatureEncoder,
    InteractionTerm,
    NumericEncoder,
    OneHotEncoder,
)
from dslr.preprocessing.new_data import ParseOptions
from dslr.preprocessing.target import Target

FORMAT = "dslr-model"
VERSION = 4
MAX_BYTES = 100_000_000
PLAIN_TYPES = (bool, int, float)
DECODING_ERRORS = (
    LookupError,
    TypeError,
    ValueError,  # includes the DslrError of an invalid setting
    AttributeError,
    OverflowError,
    RecursionError,
    csv.Error,
)


def save_model(model: Model, path: str | os.PathLike[str]) -> None:
    """Write the fitted `model` to `path` as JSON."""
    write_files({os.fspath(path): serialize_model(model)})


def load_model(path: str | os.PathLike[str]) -> Model:
    """Read the model file or weights file at `path`. It is only data: loading never runs code."""
    name = os.fspath(path)

    def build_error(reason: str) -> DslrError:
        return DslrError(f"{name} {reason}. Train the model again")

    try:
        # A spreadsheet may save the names in another encoding. The JSON below them is ASCII.
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MAX_BYTES)
        has_header = text.lstrip('"').startswith("term")
        is_csv = has_header or (name.lower().endswith(".csv") and text[:1] != "{")
        content = parse_weights_file(text) if is_csv else json.loads(text)
    except OSError as error:
        raise DslrError(f"cannot read {name}: {error.strerror}. Make it by training") from None
    except WeightsFileError as error:
        raise DslrError(f"{name}: {error}") from None
    except DECODING_ERRORS as error:
        raise build_error(f"is not a model, or is truncated or damaged ({error})") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise build_error("is JSON, but not a dslr model")
    version = content.get("version")
    if isinstance(version, int) and version > VERSION:
        raise DslrError(
            f"{name} is in format version {version}, from a newer dslr; this one reads up to "
            f"version {VERSION}. Upgrade dslr, or train the model again"
        )
    try:
        if is_csv or content.pop("checksum", None) == compute_checksum(content):
            _migrate_content(content)
            return _deserialize_model(content)
    except DECODING_ERRORS as error:
        raise build_error(f"is damaged: a part is missing or wrong ({error})") from None
    raise build_error("has been edited or damaged: its checksum does not match")


def serialize_model(model: Model) -> str:
    """The text of `model`'s JSON file."""
    content = _build_content(model)
    content["checksum"] = compute_checksum(content)
    return json.dumps(content, indent=1, ensure_ascii=False) + "\n"


def serialize_weights(model: Model) -> str:
    """The text of `model`'s weights file."""
    return format_weights_file(_build_content(model), model.logit_names)


def compute_checksum(content: Content) -> str:
    """The CRC-32 of `content` as canonical JSON, so that line ends and indentation are ignored."""
    return f"{zlib.crc32(json.dumps(content, sort_keys=True).encode()):08x}"


def _build_content(model: Model) -> Content:
    target, encoder = model.target, model.encoder
    settings = model.config._replace(positive=model.config.positive and target.positive)
    content = {
        "format": FORMAT,
        "version": VERSION,
        "target": target.name,
        "target_formula": target.formula,
        "classes": target.classes,
        "positive": target.positive,
        "settings": settings._asdict(),
        "reading": {"decimal": model.parse_options.decimal, "missing": model.parse_options.missing},
        "columns": model.input_columns,
        "formulas": encoder.formulas,
        "features": list(map(_serialize_feature, encoder.features)),
        "products": [
            {"factors": factors, "scaling": _serialize_scaling(scaling), "of_scaled": is_scaled}
            for factors, scaling, is_scaled in encoder.products
        ],
        "terms": encoder.terms,
        "weights": model.layers,
    }
    # Labels that a program passed as numbers or booleans keep their type.
    if model.classes and all(type(value) in PLAIN_TYPES for value in model.classes):
        content["class_values"] = model.restore_label_types(target.classes)
    return content


def _serialize_feature(feature: FeatureEncoder) -> Content:
    common = {"column": feature.column, "alone": feature.has_main_effect}
    if isinstance(feature, BagOfWordsEncoder):
        return {**common, "tokenizer": feature.tokenizer, "words": feature.vocabulary}
    if isinstance(feature, OneHotEncoder):
        return {
            **common,
            "values": feature.categories,
            "skip": feature.dropped_count,
            "shares": feature.proportions,
        }
    return {**common, "scaling": _serialize_scaling(feature.scaling), "time": feature.time_format}


def _serialize_scaling(scaling: Scaling) -> Content:
    return {key: getattr(scaling, key) for key in SCALING_KEYS}


def _migrate_content(content: Content) -> None:
    """Convert `content` in place from its format version to the current one."""
    version, features = content["version"], content["features"]
    _require(version in range(1, VERSION + 1), "version")
    if version < 3:
        content.update(target_formula=[], columns=[], formulas={})
    if version < 2:  # version 1 encoded an unseen label as all zeros, so its proportions are 0
        for feature in features:
            feature.update(column=feature.pop("name"), alone=True)
            feature["shares"] = [0.0] * len(feature.get("values", ()))
        for product in content["products"]:
            product["of_scaled"] = True
        content["reading"] = {"decimal": None, "missing": []}
        content["terms"] = _deserialize_encoder(content).terms
    for feature in features:
        if version < 3 and (function := feature.get("function")):  # it has become a formula
            column, time_format = feature["column"], feature.pop("time", "")
            feature["column"] = f"{function}({column})"
            argument = ["time", column, time_format] if time_format else ["column", column]
            content["formulas"][feature["column"]] = [function, argument]
        if version < 4:
            feature["tokenizer"] = 1  # only a text feature reads it


def _deserialize_model(content: Content) -> Model:
    model = create_model(build_config(**content["settings"]))
    [name] = _require_strings([content["target"]])
    classes = _require_strings(content["classes"])
    if formula := content["target_formula"] or ():
        is_invertible = is_valid_expression(formula) and invert_formula(formula)
        _require(is_invertible and not classes, "target_formula")
    model.target = Target(name, classes, content["positive"], formula)
    model.input_columns = _require_strings(content["columns"])
    class_values = content.get("class_values", ())
    _require(all(type(value) in PLAIN_TYPES for value in class_values), "class_values")
    model.original_labels = dict(zip(classes, class_values))
    model.encoder = _deserialize_encoder(content)
    reading = content["reading"]
    _require(reading["decimal"] in (None, ".", ","), "reading")
    model.parse_options = ParseOptions(reading["decimal"], _require_strings(reading["missing"]))
    model.layers = [list(map(_require_numbers, layer)) for layer in content["weights"]]
    _validate_consistency(model, content["terms"])
    return model


def _validate_consistency(model: Model, terms: list[str]) -> None:
    """The target, encoder and weights of `model` must agree, and match the saved `terms`."""
    classes, positive, encoder = model.target.classes, model.target.positive, model.encoder
    _require(len(classes) in (0, 2) if model.is_regressor else len(classes) >= 2, "classes")
    _require(
        all(classes) and (positive in classes if len(classes) == 2 else not positive), "positive"
    )
    _require(len(set(classes)) == len(classes), "classes")
    factors = {term for feature in encoder.features for term in feature.factors}
    _require(all(p.factors and factors >= set(p.factors) for p in encoder.products), "products")
    names = [feature.name for feature in encoder.features]
    _require(0 < len(names) == len(set(names)), "features")
    _require(terms == encoder.terms, "terms")
    expected = compute_layer_shapes(len(terms), model.layer_sizes)
    actual = [(len(layer), *set(map(len, layer))) for layer in model.layers]
    _require(actual == expected, "weights")


def _deserialize_encoder(content: Content) -> Encoder:
    products = [
        InteractionTerm(
            _require_strings(p["factors"]), _deserialize_scaling(p["scaling"]), bool(p["of_scaled"])
        )
        for p in content["products"]
    ]
    _require(all(map(is_valid_expression, content["formulas"].values())), "formulas")
    return Encoder(
        list(map(_deserialize_feature, content["features"])), products, content["formulas"]
    )


def _deserialize_feature(fields: Content) -> FeatureEncoder:
    (column,) = _require_strings([fields["column"]])
    has_main_effect = bool(fields["alone"])
    if "words" in fields:
        _require(fields["tokenizer"] in (1, TOKENIZER), "tokenizer")
        return BagOfWordsEncoder(
            column, _require_strings(fields["words"]), tokenizer=fields["tokenizer"]
        )
    if "scaling" in fields:
        time_format = fields.get("time", "")
        _require(time_format in ("", *TIME_FORMATS), column)
        return NumericEncoder(
            column, _deserialize_scaling(fields["scaling"]), has_main_effect, time_format
        )
    values = _require_strings(fields["values"])
    proportions = _require_numbers(fields["shares"])
    _require(
        fields["skip"] in (0, 1) and len(set(values)) == len(values) == len(proportions), column
    )
    return OneHotEncoder(column, values, int(fields["skip"]), proportions, has_main_effect)


def _deserialize_scaling(fields: Content) -> Scaling:
    scaling = Scaling(*_require_numbers([fields[key] for key in SCALING_KEYS]))
    _require(scaling.spread > 0, "scaling")
    return scaling


def _require_numbers(values: list[Any]) -> list[float]:
    _require(all(type(value) in (int, float) and isfinite(value) for value in values), "numbers")
    return list(map(float, values))


def _require_strings(values: list[Any]) -> list[str]:
    _require(isinstance(values, list) and all(isinstance(value, str) for value in values), "names")
    return values


def _require(condition: object, part: str) -> None:
    """Raise `ValueError`, naming `part` of the file, unless `condition` is true."""
    if not condition:
        raise ValueError(part)
