cubes:
  {% for year in [2023, 2024] %}
  - name: parcels_{{ year }}
  {% endfor %}
