"""What a player brings to the table: charts, counts, index plays and bet ramps."""
