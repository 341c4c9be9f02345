package dev.skiff.sql.lowering;

import dev.skiff.sql.pipeline.PlanNode;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.type.DataType;
import java.util.List;

/** A query that is ready to run, as often as wanted and with any values of these types for its parameters. */
public record CompiledQuery(PlanNode plan, List<ResultColumn> columns, List<DataType> parameterTypes) {}
