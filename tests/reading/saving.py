"""One table, saved in the formats that are not text."""

import io
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import xlwt


def zipped(**files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in files.items():
            archive.writestr(name, part)
    return content.getvalue()


def parquet(columns, **options):
    pq.write_table(pa.table(columns), content := io.BytesIO(), **options)
    return content.getvalue()


# With `styled`, row 3 and column B are hidden, column C shows percent, and A2:A4 is merged.


def xlsx(rows, styled=False):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if styled:
        book.active.row_dimensions[3].hidden = book.active.column_dimensions["B"].hidden = True
        book.active.merge_cells("A2:A4")
        for row in book.active.iter_rows():
            row[1].number_format, row[2].number_format = '0"%"', "0.0%"
    book.save(content := io.BytesIO())
    return content.getvalue()


def xls(rows, styled=False):
    book = xlwt.Workbook()
    sheet, percent = book.add_sheet("Sheet"), xlwt.easyxf(num_format_str="0%")
    for at, row in enumerate(rows):
        for column, value in enumerate(row):
            if value is not None:
                sheet.write(at, column, value, *([percent] if styled and column == 2 else []))
    if styled:
        sheet.row(2).hidden = sheet.col(1).hidden = True
        sheet.merged_ranges.append((1, 3, 0, 0))
    book.save(content := io.BytesIO())
    return content.getvalue()


def ods(rows, styled=False):
    def cell(at, column, value):
        if value is None:
            return "<table:covered-table-cell/>"
        if isinstance(value, str):
            span = ' table:number-rows-spanned="3"' if styled and (at, column) == (1, 0) else ""
            text = f"<text:p>{escape(value)}</text:p>"
            return f'<table:table-cell office:value-type="string"{span}>{text}</table:table-cell>'
        kind = "percentage" if styled and column == 2 else "float"
        return f'<table:table-cell office:value-type="{kind}" office:value="{value}"/>'

    hidden = ' table:visibility="collapse"' if styled else ""
    # LibreOffice pads a sheet to its full size.
    padding = '<table:table-cell table:number-columns-repeated="16000"/></table:table-row>'
    body = "".join(
        f"<table:table-row{hidden if at == 2 else ''}>"
        + "".join(cell(at, column, value) for column, value in enumerate(row))
        + padding
        for at, row in enumerate(rows)
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Sheet"><table:table-column/><table:table-column{hidden}/>{body}'
        f'<table:table-row table:number-rows-repeated="1048000">{padding}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    parts = {"content.xml": content, "META-INF/manifest.xml": "<manifest/>"}
    return zipped(mimetype="application/vnd.oasis.opendocument.spreadsheet", **parts)
