"""Models as bytes, in the form that Weka saves and loads: the classifier, then its header."""

from collections.abc import Collection
from contextlib import suppress

import jpype

from weka_ebal.bridge.learners.model import Trained
from weka_ebal.bridge.learners.rows import weka_header
from weka_ebal.bridge.runtime.jvm import JavaObject, java_class, java_errors, java_major_version
from weka_ebal.errors import InputError, JavaSetting, Setting, StorageError
from weka_ebal.table import Schema

# Reading a Java stream can run code of the classes that it names. The first match decides.
_ADMITTED = (
    # These go on to read other streams, files or scripts, past this filter.
    "!weka.core.SerializedObject",
    "!weka.classifiers.misc.InputMappedClassifier",
    "!weka.classifiers.misc.SerializedClassifier",
    "!weka.classifiers.scripting.**",
    "!weka.filters.supervised.attribute.AddClassification",
    "!weka.filters.unsupervised.attribute.AddCluster",
    *(f"weka.{name}.**" for name in ("attributeSelection", "classifiers", "clusterers")),
    *(f"weka.{name}.**" for name in ("estimators", "filters", "core.matrix")),
    "weka.core.neighboursearch.**",
    "weka.core.*",
    "no.uib.cipr.matrix.*",
    *(f"java.lang.{name}" for name in ("Boolean", "Double", "Enum", "Float", "Integer", "Long")),
    *(f"java.lang.{name}" for name in ("Number", "Object", "String", "StringBuffer")),
    *(f"java.util.{name}" for name in ("ArrayList", "BitSet", "HashMap", "HashSet", "Hashtable")),
    *(f"java.util.{name}" for name in ("LinkedHashMap", "LinkedList", "Map$Entry", "Properties")),
    *(f"java.util.{name}" for name in ("Random", "TreeMap", "Vector")),
    "java.util.concurrent.atomic.AtomicInteger",
    "java.io.File",
    # What a date attribute's format consists of.
    *(
        f"java.text.{name}"
        for name in (
            "DateFormat",
            "DateFormatSymbols",
            "DecimalFormat",
            "DecimalFormatSymbols",
            "Format",
            "NumberFormat",
            "SimpleDateFormat",
        )
    ),
    *(
        f"java.util.{name}"
        for name in (
            "Calendar",
            "Currency",
            "Date",
            "GregorianCalendar",
            "Locale",
            "SimpleTimeZone",
            "TimeZone",
        )
    ),
    "java.math.RoundingMode",
    "sun.util.calendar.ZoneInfo",
    "!*",
)


def dump_model(model: Trained, schema: Schema, dates: Collection[str] = ()) -> bytes:
    """The header declares `dates` as such, so that Weka matches them with a file's."""
    header = weka_header(schema)
    for index, attribute in enumerate(schema.features):
        if attribute.name in dates:
            header.replaceAttributeAt(
                java_class("weka.core.Attribute")(attribute.name, "yyyy-MM-dd'T'HH:mm:ss"), index
            )
    with java_errors(StorageError, "Weka cannot save this model", "Choose another classifier."):
        buffer = java_class("java.io.ByteArrayOutputStream")()
        stream = java_class("java.io.ObjectOutputStream")(buffer)
        for part in (model.classifier, header):
            stream.writeObject(part)
        stream.close()
        return bytes(memoryview(buffer.toByteArray()))


def load_objects(
    content: bytes, source: str, count: int, *, trusted: bool = False
) -> list[JavaObject]:
    """Up to so many objects of the stream, which begins with a classifier."""
    what = f"{source} is not a whole model, or holds classes that models do not need"
    advice = "Save one with {} while labelling, and load it with the same {} and {}."
    remedy = (advice, Setting("model"), JavaSetting("weka"), JavaSetting("jars"))
    with java_errors(InputError, what, *remedy):
        stream = java_class("weka.core.SerializationHelper").getObjectInputStream(
            java_class("java.io.ByteArrayInputStream")(jpype.JArray(jpype.JByte)(content))
        )
        if not trusted:
            _admit_only_models(stream, len(content))
        objects = [stream.readObject()]
        with suppress(java_class("java.io.EOFException")):
            while len(objects) < count:
                objects.append(stream.readObject())
    if not isinstance(objects[0], java_class("weka.classifiers.Classifier")):
        raise InputError(f"{what}.", *remedy)
    return objects


def _admit_only_models(stream: JavaObject, size: int) -> None:
    # An array cannot be much longer than the file that has to fill it.
    pattern = ";".join([f"maxarray={4 * size + 100_000}", *_ADMITTED])
    if java_major_version() == 8:
        config = java_class("sun.misc.ObjectInputFilter$Config")
        config.setObjectInputFilter(stream, config.createFilter(pattern))
    else:
        config = java_class("java.io.ObjectInputFilter$Config")
        stream.setObjectInputFilter(config.createFilter(pattern))
