"""The field's data sets, in their publishers' formats."""
