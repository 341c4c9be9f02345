package dev.skiff.jdbc;

import dev.skiff.storage.type.DataType;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;

/** The types that a statement expects for its parameters. A value of another type is converted when it runs. */
record SkiffParameterMetaData(List<DataType> types, Presentation presentation)
        implements ParameterMetaData, SelfWrapper {
    @Override
    public int getParameterCount() {
        return types.size();
    }

    @Override
    public int getParameterType(int parameter) throws SQLException {
        return type(parameter).code();
    }

    @Override
    public String getParameterTypeName(int parameter) throws SQLException {
        return type(parameter).name();
    }

    @Override
    public String getParameterClassName(int parameter) throws SQLException {
        return type(parameter).javaClass().getName();
    }

    @Override
    public int getPrecision(int parameter) throws SQLException {
        return type(parameter).precision();
    }

    @Override
    public int getScale(int parameter) throws SQLException {
        return type(parameter).scale();
    }

    @Override
    public boolean isSigned(int parameter) throws SQLException {
        return type(parameter).isNumber();
    }

    @Override
    public int isNullable(int parameter) throws SQLException {
        type(parameter);
        return parameterNullableUnknown;
    }

    @Override
    public int getParameterMode(int parameter) throws SQLException {
        type(parameter);
        return parameterModeIn;
    }

    private JdbcType type(int position) throws SQLException {
        return presentation.describe(types.get(SqlErrors.indexOf(position, types.size(), "parameter")));
    }
}
