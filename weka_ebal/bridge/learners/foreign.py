"""Models that Weka itself saved, whose columns may be in any order."""

from weka_ebal.bridge.learners.capabilities import Capabilities
from weka_ebal.bridge.learners.model import Model
from weka_ebal.bridge.runtime.jvm import JavaObject, java_class
from weka_ebal.errors import InputError
from weka_ebal.table import Attribute, Schema


def with_class_last(
    classifier: JavaObject, header: JavaObject, source: str
) -> tuple[Model, Schema, set[str]]:
    """The model, the schema of the rows that it takes, and which of their columns are dates."""
    if not isinstance(header, java_class("weka.core.Instances")) or header.classIndex() < 0:
        raise InputError(f"{source} does not say which columns it needs. Save it again in Weka.")
    if not header.classAttribute().isNominal():
        raise InputError(f"{source} predicts numbers, and only classes can be filled in here.")
    header, columns, dates = java_class("weka.core.Instances")(header, 0), [], set()
    for index in range(header.numAttributes()):
        attribute = header.attribute(index)
        name = str(attribute.name())
        if attribute.isString() or attribute.isRelationValued():
            raise InputError(
                f"{source} takes '{name}' as a string or a relation, which only Weka can give it. "
                "Apply it in Weka, or train it again here."
            )
        if attribute.isDate():  # Weka's dates are milliseconds too.
            dates.add(name)
            header.replaceAttributeAt(java_class("weka.core.Attribute")(name), index)
        values = tuple(str(attribute.value(n)) for n in range(attribute.numValues()))
        columns.append(Attribute(name, values if attribute.isNominal() else None))
    target = columns.pop(header.classIndex())
    mapped = java_class("weka.classifiers.misc.InputMappedClassifier")()
    mapped.setClassifier(classifier)
    mapped.setModelHeader(header)
    mapped.setIgnoreCaseForNames(False)
    mapped.setTrim(False)
    return Model(mapped, Capabilities()), Schema(tuple(columns), target), dates
