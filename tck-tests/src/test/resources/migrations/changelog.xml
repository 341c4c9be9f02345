<?xml version="1.0" encoding="UTF-8"?>
<databaseChangeLog xmlns="http://www.liquibase.org/xml/ns/dbchangelog" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://www.liquibase.org/xml/ns/dbchangelog http://www.liquibase.org/xml/ns/dbchangelog/dbchangelog-latest.xsd">
  <changeSet id="tables" author="test">
    <createTable tableName="person" remarks="Who's who">
      <column name="id" type="int"><constraints primaryKey="true"/></column>
      <column name="name" type="varchar(20)" remarks="In full"/>
      <column name="active" type="boolean" defaultValueBoolean="true"/>
    </createTable>
    <createTable tableName="visits">
      <column name="order" type="clob"/>
      <column name="seen" type="datetime"/>
      <column name="reference" type="uuid"/>
      <column name="price" type="currency"/>
      <column name="ratio" type="number(5, 2)"/>
      <column name="code" type="nchar(2)"/>
      <column name="title" type="nvarchar(9)"/>
      <column name="moment" type="timestamp with time zone"/>
      <column name="clock" type="timestamp(3)"/>
      <column name="scan" type="blob"/>
    </createTable>
  </changeSet>
  <changeSet id="rows" author="test" dbms="paimon">
    <preConditions>
      <tableExists tableName="person"/>
      <columnExists tableName="person" columnName="name"/>
      <not><tableExists tableName="people"/></not>
    </preConditions>
    <insert tableName="visits">
      <column name="order" value="first"/>
      <column name="seen" valueDate="2026-01-02T03:04:05"/>
    </insert>
    <loadData tableName="person" file="people.csv" relativeToChangelogFile="true"/>
    <delete tableName="person"><where>id = 2</where></delete>
    <update tableName="person"><column name="name" value="old"/></update>
    <loadUpdateData tableName="person" primaryKey="id" file="people.csv" relativeToChangelogFile="true"/>
  </changeSet>
  <changeSet id="columns" author="test">
    <addColumn tableName="person"><column name="score" type="int" valueNumeric="7"/></addColumn>
    <modifyDataType tableName="person" columnName="score" newDataType="bigint"/>
    <renameColumn tableName="person" oldColumnName="score" newColumnName="points"/>
    <addDefaultValue tableName="person" columnName="points" defaultValueNumeric="1"/>
    <dropDefaultValue tableName="person" columnName="points"/>
    <dropColumn tableName="visits" columnName="scan"/>
  </changeSet>
  <changeSet id="rename" author="test">
    <renameTable oldTableName="person" newTableName="people"/>
  </changeSet>
  <changeSet id="view" author="test">
    <createView viewName="names" replaceIfExists="true">SELECT name FROM people</createView>
  </changeSet>
</databaseChangeLog>
