"""What each column of an export with one row per result is for."""

import re

from ..chemistry.units import plain

# Matched against a header's letters alone. The long ones are the Water Quality Portal's.
ROLES = {
    "analyte": "(result)?characteristic(name)?|parm(short)?nm|"
    "(parameter|analyte|determinand)(name)?|(检测|监测|分析)?(项目|指标)",
    "value": "resultmeasure(value)?|resultva(lue)?|result|value|concentration|"
    "(检测|监测|分析)?(结果|值)|浓度",
    "unit": "resultmeasure(measure)?unit(code)?|(result)?units?(cd)?|uom|"
    "unitsofmeasure|(计量|结果|浓度)?单位",
    "fraction": "(result)?(sample)?fraction(text)?",
    "basis": "(result)?(method)?speciation(name)?|basis",
    "remark": "(result)?resultdetectioncondition(text)?|remark(cd|code)?|sign|prefix|"
    "(lab|laboratory|result|resultmeasure|data|validation|validator|interpreted|final)?"
    "(qualifiers?|qual|flags?)(code)?|"
    "(non)?detect(ed|ion)?(flag|yn)?|censored|是否检出|标[志识记]|符号",
    "limit": "detectionlimitmeasurea|detectionquantitationlimitmeasuremeasurevalue|rptlevva|"
    "(detection|reporting)limit|lod|mdl|检出限",
    "limit_unit": "detectionlimit(measure)?unita?|detectionquantitationlimitmeasuremeasureunitcode",
    "status": "result(measure)?statusidentifier",
    "activity": "activitytypecode|sampletype",
    "sample": "(activity)?activityidentifier|sample(id|no|code|name)?|样品编号|样号",
    "site": "(monitoring)?locationidentifier|"
    "(site|(monitoring)?well|station|location|bore(hole)?)(no|id|code|name)?|"
    "井号|(监测|采样)?(点位?|井|钻?孔)(编?号|名称)?",
    "date": "activitystartdate|(sample|sampling)?(date|dt)(time)?|"
    "(date)?(sampled|collected)(on|date)?|"
    "collectiondate|(采样|取样|监测)?(日期|时间)",
    "time": "activitystarttime(time)?|(sample)?(time|tm)",
    "depth": "(sample)?depthm?|(采样)?深度",
}
ID_NAME = re.compile(
    r"(?:^|[\W_])(?:id|code|no|name|nm|identifier|well|site|station|sample)\.?$|[a-z]ID$|号$|名称?$",
    re.IGNORECASE,
)
SAMPLE_ROLES = ("sample", "site", "date", "time", "depth")


def role_of(name: str) -> str | None:
    letters = re.sub(r"[\W_]", "", plain(name))
    return next((role for role, pattern in ROLES.items() if re.fullmatch(pattern, letters)), None)
