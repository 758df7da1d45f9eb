def test_a_missing_page_is_a_styled_404(reader, client_for):
    response = client_for(reader).get("/nowhere/")
    assert response.status_code == 404
    assert "There is nothing at this address" in response.text
    assert response["Content-Security-Policy"].startswith("default-src 'self'")
